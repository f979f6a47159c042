// Files of named arrays: NumPy's .npz, and .safetensors.
#ifndef HLO2CPP_COMPILER_ARRAYS_ARRAY_FILES_H_
#define HLO2CPP_COMPILER_ARRAYS_ARRAY_FILES_H_

#include <functional>
#include <string>
#include <vector>

#include "compiler/hlo/graph/literal.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

struct NamedArray {
  std::string name;
  // Fails unless the array has the shape, or is a tensor of safetensors whose values convert to its
  // type exactly. It needs the file's bytes to be there still.
  std::function<llvm::Expected<Literal>(const Shape&)> read;
  std::function<llvm::Expected<Dims>()> dims;  // As the file gives them. Likewise.
};

// Tells the format from the bytes, which may be anything.
llvm::Expected<std::vector<NamedArray>> ListArrays(llvm::StringRef bytes);

// A file's `arrays` under their other names. Of tensors that share memory, safetensors' save_model
// stores one, and maps the others' names to its name in the file's metadata.
std::vector<NamedArray> ListTiedArrays(llvm::StringRef bytes, llvm::ArrayRef<NamedArray> arrays);

// The files that a checkpoint's index names, which are in its folder. None if this is no index.
llvm::Expected<std::vector<std::string>> ListShards(llvm::StringRef bytes);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ARRAYS_ARRAY_FILES_H_
