// Converts a module from its entry down, so a function that nothing calls is never looked at.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_ENTRY_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_ENTRY_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "compiler/hlo/graph/module.h"
#include "compiler/stablehlo/convert/functions.h"
#include "compiler/stablehlo/convert/signature.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp::stablehlo {

struct ConversionOptions {
  llvm::ArrayRef<std::string> ignored_attributes;
  size_t file_size;
  bool has_dynamic_sizes;
  uint64_t platform;  // The CPU's place among the platforms, if the module has several.
};

// Whether the shapes agree is for Verify.
llvm::Expected<Module> ConvertModule(const Functions& functions, const Signature& signature,
                                     const ConversionOptions& options);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_ENTRY_H_
