// The values that attributes hold.
#ifndef HLO2CPP_COMPILER_STABLEHLO_TREE_ELEMENTS_H_
#define HLO2CPP_COMPILER_STABLEHLO_TREE_ELEMENTS_H_

#include <cstdint>
#include <optional>

#include "compiler/hlo/graph/literal.h"
#include "compiler/stablehlo/tree/tree.h"

namespace hlo2cpp::stablehlo {

// A tensor's values, or a scalar if one stands for all. Nothing if `attribute` is no tensor of a
// static shape, or has too little or too much data for it.
std::optional<Literal> ReadElements(const Attribute& attribute);

// Nothing for any other kind of attribute. A boolean is an integer.
std::optional<int64_t> ReadInteger(const Attribute& attribute);

// Those of a tensor or of nested lists, in row-major order. Nothing if there are more than `most`.
std::optional<Dims> ReadIntegers(const Attribute& attribute, int64_t most);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_TREE_ELEMENTS_H_
