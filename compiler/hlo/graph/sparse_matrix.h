// Where the nonzeros of a matrix are, in compressed columns: the CSC form of SciPy, Eigen and OSQP.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_SPARSE_MATRIX_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_SPARSE_MATRIX_H_

#include <cstdint>
#include <vector>

#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

struct CompressedColumns {
  int64_t rows = 0;
  int64_t columns = 0;
  // Column j has the nonzeros from column_starts[j] up to column_starts[j + 1].
  std::vector<int64_t> column_starts = {0};
  std::vector<int64_t> row_indices = {};  // Of each nonzero. They ascend within a column.

  int64_t nonzeros() const { return column_starts.back(); }

  // The row-major offset of each nonzero.
  std::vector<int64_t> Offsets() const {
    std::vector<int64_t> offsets;
    for (int64_t column = 0; column < columns; ++column) {
      for (int64_t i = column_starts[column]; i < column_starts[column + 1]; ++i)
        offsets.push_back(row_indices[i] * columns + column);
    }
    return offsets;
  }
};

// The whole array that these nonzeros stand for.
inline Literal WithZeros(const Literal& nonzeros, const CompressedColumns& matrix,
                         const Shape& whole) {
  Literal array(whole);
  int64_t next = 0;
  for (const int64_t offset : matrix.Offsets()) array.CopyElement(offset, nonzeros, next++);
  return array;
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_SPARSE_MATRIX_H_
