// The `backend_config` of a typed FFI call: an MLIR dictionary, `{left = true, uplo = 76 : ui8}`.
#ifndef HLO2CPP_COMPILER_HLO_CALLS_FFI_CONFIG_H_
#define HLO2CPP_COMPILER_HLO_CALLS_FFI_CONFIG_H_

#include <cstdint>

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Each reads one entry of a custom call's dictionary, and reports at the call if the entry is
// missing or of another kind.
llvm::Expected<int64_t> FfiInteger(const Instruction& call, llvm::StringRef key);
llvm::Expected<bool> FfiBool(const Instruction& call, llvm::StringRef key);
// An integer that is the ASCII code of one of `letters`.
llvm::Expected<char> FfiLetter(const Instruction& call, llvm::StringRef key,
                               llvm::StringRef letters);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_CALLS_FFI_CONFIG_H_
