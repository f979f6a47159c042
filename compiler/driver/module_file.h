// A user's file of a module, whose contents tell whether it is HLO or StableHLO.
#ifndef HLO2CPP_COMPILER_DRIVER_MODULE_FILE_H_
#define HLO2CPP_COMPILER_DRIVER_MODULE_FILE_H_

#include <memory>
#include <string>

#include "compiler/hlo/graph/module.h"
#include "compiler/stablehlo/source.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

class ModuleFile {
 public:
  // `wanted` is as RecoverModuleText takes it. `source` gets any text, which locations refer to,
  // whether or not this succeeds. The bytes must outlive the result.
  static llvm::Expected<ModuleFile> Read(llvm::StringRef bytes, llvm::StringRef wanted,
                                         std::string& source);

  // Null for HLO.
  stablehlo::Source* stablehlo() const { return stablehlo_.get(); }

  // Verifies it too.
  llvm::Expected<Module> ToModule(llvm::ArrayRef<std::string> ignored_attributes) const;

 private:
  std::unique_ptr<const std::string> text_;  // It must not move, since the tree refers to it.
  std::unique_ptr<stablehlo::Source> stablehlo_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_DRIVER_MODULE_FILE_H_
