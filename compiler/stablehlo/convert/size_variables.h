// Gives a size to each `?` in the types of the entry's arguments.
#ifndef HLO2CPP_COMPILER_STABLEHLO_CONVERT_SIZE_VARIABLES_H_
#define HLO2CPP_COMPILER_STABLEHLO_CONVERT_SIZE_VARIABLES_H_

#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/stablehlo/convert/functions.h"
#include "compiler/stablehlo/convert/signature.h"

namespace hlo2cpp::stablehlo {

struct ArgumentSizes {
  std::vector<Extent> variables;
  std::vector<Extents> of_arguments;  // One for each of the signature's.
};

// JAX's assertions quote the shapes that it was given, such as `(2*n + 1, 3)`. Without those, each
// `?` is a variable of its own. Either way the entry's arithmetic and assertions are then converted
// like any other, so a wrong quotation cannot give a wrong result.
ArgumentSizes SizesOfArguments(const Function& entry, const Signature& signature);

// Puts each assertion that only limits one variable into that variable's range.
void NarrowRanges(ArgumentSizes& sizes, llvm::ArrayRef<SizeAssertion> assertions);

bool IsShapeAssertion(const Operation& op);

}  // namespace hlo2cpp::stablehlo

#endif  // HLO2CPP_COMPILER_STABLEHLO_CONVERT_SIZE_VARIABLES_H_
