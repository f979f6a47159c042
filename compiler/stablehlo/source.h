// A file of StableHLO in any of its forms, read into one tree and then converted.
#ifndef HLO2CPP_COMPILER_STABLEHLO_SOURCE_H_
#define HLO2CPP_COMPILER_STABLEHLO_SOURCE_H_

#include <memory>
#include <optional>
#include <string>

#include "compiler/hlo/graph/module.h"
#include "compiler/stablehlo/bytecode/exported.h"
#include "compiler/stablehlo/convert/functions.h"
#include "compiler/stablehlo/convert/signature.h"
#include "compiler/stablehlo/tree/tree.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::stablehlo {

// Whether they start as a portable artifact or a serialized jax.export does.
bool IsBinaryStableHlo(llvm::StringRef bytes);

class Source {
 public:
  // `contents` are bytes of which IsBinaryStableHlo holds, or else text in UTF-8, and must outlive
  // the result. `wanted` is as Functions::Of takes it.
  static llvm::Expected<std::unique_ptr<Source>> Read(llvm::StringRef contents,
                                                      llvm::StringRef wanted = "");

  // It is known even if the module cannot be converted, and may be changed before it is.
  Signature& signature() { return signature_; }

  // An unknown attribute might change a value, so it is refused unless it is one of
  // `ignored_attributes`. The result has been verified.
  llvm::Expected<Module> Convert(llvm::ArrayRef<std::string> ignored_attributes = {}) const;

 private:
  llvm::Error ReadTree(llvm::StringRef contents);

  size_t file_size_ = 0;
  Tree tree_;
  std::optional<Exported> exported_;
  Functions functions_;
  Signature signature_;
};

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_SOURCE_H_
