// Files of named arrays: NumPy's .npz, and .safetensors.
#ifndef HLO2CPP_COMPILER_ARRAYS_ARRAY_FILES_H_
#define HLO2CPP_COMPILER_ARRAYS_ARRAY_FILES_H_

#include <functional>
#include <string>
#include <vector>

#include "compiler/hlo/literal.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct NamedArray {
  std::string name;
  // Fails unless the array has the shape. It needs the file's bytes to be there still.
  std::function<llvm::Expected<Literal>(const Shape&)> read;
};

// Tells the format from the bytes, which may be anything.
llvm::Expected<std::vector<NamedArray>> ListArrays(llvm::StringRef bytes);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ARRAYS_ARRAY_FILES_H_
