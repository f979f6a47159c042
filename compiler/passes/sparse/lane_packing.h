// Chooses which elements of an elementwise op are computed together, as the lanes of one node. Any
// choice gives the same values, since the builder packs whatever operands the lanes need.
#ifndef HLO2CPP_COMPILER_PASSES_SPARSE_LANE_PACKING_H_
#define HLO2CPP_COMPILER_PASSES_SPARSE_LANE_PACKING_H_

#include <cstdlib>

#include "compiler/passes/sparse/scalar_builder.h"

namespace hlo2cpp {

struct LanePlan {
  enum class Form : uint8_t {
    kScalars,
    // Each line along a dimension is a node. It suits the directions of a derivative, whose
    // coefficients are the same in every lane.
    kLines,
    // The nonzeros that are computed alike at each index of the dimension are a node, whichever
    // lines they are in. It suits a chain or a horizon, where each diagonal of a band is then one.
    kDiagonals,
  };

  // The arrays along a horizon differ in length by its ends.
  bool IsNear(int64_t size) const { return 4 * std::abs(size - length) <= length; }

  Form form = Form::kScalars;
  // The dimension is the one whose size is nearest this. An array with none of about this size or
  // more is scalars.
  int64_t length = 0;
  // If not 0, lines are cut into pieces of so many lanes, and a piece of zeros is left out.
  int64_t piece = 0;
};

// The operands and the result are arrays of `shape`'s sizes, in row-major order.
ScalarBuilder::Elements ComputeArray(ScalarBuilder& builder, const LanePlan& plan,
                                     ScalarGraph::Operation operation, const Shape& shape,
                                     llvm::ArrayRef<llvm::ArrayRef<ScalarGraph::Element>> operands);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_SPARSE_LANE_PACKING_H_
