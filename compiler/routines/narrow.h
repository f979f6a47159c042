// Matrices that stay narrow once they are packed, as the runtime takes them.
#ifndef HLO2CPP_COMPILER_ROUTINES_NARROW_H_
#define HLO2CPP_COMPILER_ROUTINES_NARROW_H_

#include <optional>
#include <string>

#include "compiler/routines/routine.h"

namespace hlo2cpp {

// Null unless `array` is the unpack of such a matrix.
const NarrowFormat* NarrowFormatOf(const Instruction& array);

// Whether an array of this type needs no conversion to become one.
bool HasNarrowForm(ElementType type);

// `sizes` are those of one matrix, which are static, or of a batch that repeats it.
PackedForm NarrowForm(const NarrowFormat& format, Extents sizes, int64_t depth_dim);

// For the left operand of a product with `weights`, if it has integers of this type and group that
// the runtime can multiply as such.
std::optional<PackedForm> QuantizedRowsForm(const NarrowFormat& format, const Extents& sizes,
                                            const NarrowFormat& weights);

// The C++ type that stands for the packed matrix: "rt::NarrowWeights<rt::S4, rt::F16, 32>".
std::string NarrowTypeName(const NarrowFormat& format);

Routine DescribeNarrowPacking(const Instruction& pack);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_ROUTINES_NARROW_H_
