// Reads and writes NumPy's .npy format.
#ifndef HLO2CPP_COMPILER_ARRAYS_NPY_H_
#define HLO2CPP_COMPILER_ARRAYS_NPY_H_

#include <string>

#include "compiler/hlo/graph/literal.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// The array in `bytes`, in either order of bytes or of dimensions, which must have `shape`. NumPy
// saves most types that it lacks, such as bf16, as raw bytes. Those are taken for `shape`'s type,
// if NumPy saves it so and they could be its values.
llvm::Expected<Literal> ParseNpy(llvm::StringRef bytes, const Shape& shape);

// It needs only the header of the file.
llvm::Expected<Dims> ParseNpyDims(llvm::StringRef bytes);

// A type of one byte that NumPy lacks is saved under its name, and read back as no other.
std::string ToNpy(const Literal& array);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ARRAYS_NPY_H_
