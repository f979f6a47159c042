// Compares the shapes that a module declares, in which a size may be kDynamicSize, with those that
// its values turn out to have.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_DECLARED_SHAPES_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_DECLARED_SHAPES_H_

#include "compiler/hlo/graph/shape.h"

namespace hlo2cpp::stablehlo {

bool HasDynamicSize(const Shape& declared);

// Whether they are not known to differ at all sizes.
bool MayBeEqual(const Extents& a, const Extents& b);

// `declared`, with the sizes of `actual` for its dynamic ones where the two have one structure.
Shape FilledIn(const Shape& declared, const Shape& actual);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_DECLARED_SHAPES_H_
