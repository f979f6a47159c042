// An array as a file describes it, whatever the file's format.
#ifndef HLO2CPP_COMPILER_ARRAYS_STORED_ARRAY_H_
#define HLO2CPP_COMPILER_ARRAYS_STORED_ARRAY_H_

#include <string>

#include "compiler/hlo/graph/literal.h"
#include "llvm/Support/Error.h"

namespace hlo2cpp {

// Its fields need not agree with each other.
struct StoredArray {
  std::string type;  // As HLO would write it.
  Dims dims;
  llvm::StringRef data;
  bool is_big_endian = false;
  bool is_column_major = false;
};

// Fails, and shows both sides, unless the array has `shape`.
llvm::Expected<Literal> ToLiteral(const StoredArray& array, const Shape& shape);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ARRAYS_STORED_ARRAY_H_
