// The sizes at which a command runs a library, and arrays to go with them.
#ifndef HLO2CPP_COMPILER_COMMANDS_RUNNING_TRIAL_SIZES_H_
#define HLO2CPP_COMPILER_COMMANDS_RUNNING_TRIAL_SIZES_H_

#include <utility>
#include <vector>

#include "compiler/driver/library.h"
#include "compiler/hlo/graph/literal.h"

namespace hlo2cpp {

// Those that have both --bound and --size.
SizeValues PinnedSizes(const Library& library);
// The same, with the others at their bounds. Fails unless they are valid together.
llvm::Expected<SizeValues> PinnedOrBounds(const LibrarySizes& sizes, const SizeValues& pinned);

// Adds to `values` the variables that these shapes settle, if they have these dimensions. Fails at
// one that none of its variable's values gives.
llvm::Error SettleSizes(const LibrarySizes& sizes,
                        llvm::ArrayRef<std::pair<InterfaceArray, Dims>> arrays, SizeValues& values);

// Valid and distinct sizes that agree with `pinned`, as near as can be to these: the least, some
// odd ones between, which differ from variable to variable, and the bounds.
std::vector<SizeValues> SizesToTry(const LibrarySizes& sizes, const SizeValues& pinned = {});

// `array`, cut or repeated along each dimension to a shape of its type and rank. Zeros, if it is
// empty.
Literal Resized(const Literal& array, const Shape& shape);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COMMANDS_RUNNING_TRIAL_SIZES_H_
