// How to call a routine of the runtime for one op: a matrix product, a convolution, a packing, an
// FFT, a factorisation, a sort, or random bits.
#ifndef HLO2CPP_COMPILER_ROUTINES_ROUTINE_H_
#define HLO2CPP_COMPILER_ROUTINES_ROUTINE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/index/position.h"
#include "compiler/routines/views.h"
#include "runtime/workers.h"

namespace hlo2cpp {

// The most that one call computes of a batch of matrices: some of them, or some rows of one.
struct RoutineTile {
  enum Dim : uint8_t { kBatch, kRows };

  Dim dim;
  int64_t size;
};

// Generated code calls
//   rt::function(workers, [shape], settings..., [comparator], [random_state],
//                operands..., results..., shared_scratch, [epilogue]);
// Operands are `const T*` and results `T*`, a complex T being std::complex. Results are dense and
// row-major, and overlap nothing.
struct Routine {
  // A constant that is too long to repeat, and so gets a name.
  struct NamedConstant {
    std::string type;
    std::string initializer;
    bool depends_on_sizes = false;  // If so, the name is a function's.
  };

  struct Operand {
    StridedView view;  // Of the op's operand. In a call for one tile, it has the tile's sizes.
    // The offset of an element that goes into the result's at VariablePosition(sizes), in which an
    // inner variable may be summed over. Nothing if any element may.
    std::optional<Index> element = {};
    std::string wrapper = {};  // A type, such as "rt::Packed", that takes the pointer.
    // If not empty, a prologue may compute the operand block by block in place of an array in
    // memory. These are its sizes as a dense batch of matrices.
    Extents generated_sizes = {};
    int64_t tiled_dim = -1;  // Of the view, if a call for a tile reads only part of it.
  };

  // With all of the op's operands and results, whole.
  explicit Routine(const Instruction& described);

  const Instruction* op;
  std::string header;    // "runtime/linalg/lu-inl.h"
  std::string function;  // "Getrf<float>"
  std::optional<NamedConstant> shape;
  std::vector<std::string> settings;  // C++ constant expressions: "/*rows=*/3", "rt::Side::kLeft".
  std::vector<Operand> operands;      // The first of the op's. It needs no others.
  std::vector<Value> results;         // The last of the op's. The graph uses no others.
  // If not empty, the sizes of the one result as a batch of matrices.
  Extents sizes;
  // The same, as the routine finishes it block by block. It can run an epilogue on each block while
  // that is in cache.
  Extents blocks;
  // A dot of the last two operands, which is in the first prologue's block when that is called.
  const Instruction* product = nullptr;
  std::optional<RoutineTile> tile;  // If the call is for one.
  runtime::ScratchBytes scratch;    // Enough at all sizes.
  double flops = 0;  // By the usual count for its algorithm, if there is one, and at the bounds.
  // The routine takes the op's callee as `bool less(size_t i, size_t j)`, which compares the
  // operands' elements at two row-major positions.
  bool takes_comparator = false;
  bool lists_operands = false;  // Whether it takes them as one argument, in braces.
  // The routine takes the instance's `uint64_t*` of two words: its seed and a counter.
  bool takes_random_state = false;
  // Before its settings it takes the instance's link for the op's route, or else its rank.
  bool takes_ranks = false;
};

inline Routine::Routine(const Instruction& described) : op(&described) {
  for (const Instruction* operand : op->operands) operands.push_back({DenseViewOf(*operand)});
  for (int result = 0; result < ResultCount(*op); ++result) results.push_back({op, result});
}

// An operand as a `pack` makes it.
struct PackedForm {
  Packing packing;
  Extent element_count;      // Of the op's own type, or of bytes if it is narrow.
  bool is_repeated = false;  // Whether the batch is one matrix repeated, which is packed just once.
};

// A number as a setting: "/*rows=*/3".
inline std::string Setting(const std::string& name, Extent value) {
  return "/*" + name + "=*/" + value.ToCpp();
}
inline std::string FlagSetting(const std::string& name, bool value) {
  return "/*" + name + "=*/" + (value ? "true" : "false");
}

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_ROUTINE_H_
