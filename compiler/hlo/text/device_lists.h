// The spellings of lists of devices: a collective's groups, and an array's sharding.
#ifndef HLO2CPP_COMPILER_HLO_TEXT_DEVICE_LISTS_H_
#define HLO2CPP_COMPILER_HLO_TEXT_DEVICE_LISTS_H_

#include <optional>
#include <string>
#include <vector>

#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/text/token_stream.h"

namespace hlo2cpp::syntax {

// Ours, in the header of a partitioned module: `{{the arguments' shardings}, {the results'}}`.
inline constexpr llvm::StringLiteral kShardingsOption = "hlo2cpp_shardings";

// `{{0,2},{1,3}}`, `[2,2]<=[2,2]T(1,0)` or `mesh['x'=2,'y'=2] {'x'}`.
DeviceGroups ReadReplicaGroups(TokenStream& in);
std::string PrintGroups(const DeviceGroups& groups);

// One for each array of `shape`, from XLA's sharding of it. A sharding changes no value, so one
// that is of another kind, or does not fit, is only unknown.
std::vector<std::optional<Tiling>> TilingsOf(llvm::StringRef sharding, const Shape& shape,
                                             int64_t ranks);

// The value of kShardingsOption.
Tilings ReadShardingsOption(llvm::StringRef text, const Module& module);
std::string PrintShardingsOption(const Tilings& tilings);

}  // namespace hlo2cpp::syntax

#endif  // HLO2CPP_COMPILER_HLO_TEXT_DEVICE_LISTS_H_
