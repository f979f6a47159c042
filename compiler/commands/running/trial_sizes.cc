#include "compiler/commands/running/trial_sizes.h"

#include <algorithm>
#include <optional>

#include "compiler/hlo/graph/message.h"
#include "llvm/ADT/STLExtras.h"
#include "runtime/size_rules.h"

namespace hlo2cpp {
namespace {

constexpr int64_t kFarthestStep = 4096;  // From a wanted size, in search of a valid one.

// Its one variable that has no value yet, if that is all and `extent` settles it.
std::optional<Extent> SoleUnknown(Extent extent, const SizeValues& values) {
  Extents unknowns;
  extent.ForEachVariable([&](Extent variable) {
    if (values.count(variable.variable_name()) == 0 && !llvm::is_contained(unknowns, variable))
      unknowns.push_back(variable);
  });
  if (unknowns.size() != 1 || !GrowsWith(extent, unknowns[0])) return std::nullopt;
  return unknowns[0];
}

// Assertions may tie variables together, so each value is judged by how many it breaks.
size_t CountBroken(const LibrarySizes& sizes, const SizeValues& values) {
  return llvm::count_if(sizes.assertions,
                        [&](const SizeAssertion& each) { return !HoldsAt(each, values); });
}

// Moves one variable at a time, as little as will mend another assertion.
bool Mend(const LibrarySizes& sizes, llvm::ArrayRef<Extent> movable, SizeValues& values) {
  size_t broken = CountBroken(sizes, values);
  for (int64_t step = 1; broken > 0 && step <= kFarthestStep; ++step) {
    for (const Extent variable : movable) {
      for (const int64_t move : {step, -step}) {
        int64_t& value = values[variable.variable_name()];
        if (value + move < variable.min() || value + move > variable.max()) continue;
        value += move;
        if (const size_t left = CountBroken(sizes, values); left < broken) {
          return left == 0 || Mend(sizes, movable, values);
        }
        value -= move;
      }
    }
  }
  return broken == 0;
}

}  // namespace

SizeValues PinnedSizes(const Library& library) {
  SizeValues pinned;
  for (const auto& [name, value] : library.options().sizes.values) {
    if (const SizeVariable* variable = library.interface().sizes.Find(name))
      pinned[variable->extent.variable_name()] = value;
  }
  return pinned;
}

llvm::Expected<SizeValues> PinnedOrBounds(const LibrarySizes& sizes, const SizeValues& pinned) {
  SizeValues values = sizes.Bounds();
  for (const auto& entry : pinned) values[entry.getKey()] = entry.getValue();
  if (llvm::Error error = sizes.Check(values)) return error;
  return values;
}

llvm::Error SettleSizes(const LibrarySizes& sizes,
                        llvm::ArrayRef<std::pair<InterfaceArray, Dims>> arrays,
                        SizeValues& values) {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const auto& [array, dims] : arrays) {
      if (array.shape.dims().size() != dims.size()) continue;
      for (size_t axis = 0; axis < dims.size(); ++axis) {
        const Extent dim = array.shape.dims()[axis];
        const std::optional<Extent> variable = SoleUnknown(dim, values);
        if (!variable) continue;
        const auto dim_at = [&](int64_t value) {
          values[variable->variable_name()] = value;
          return dim.Evaluate(values);
        };
        has_grown = true;
        if (dim_at(runtime::FirstReaching(dims[axis], variable->min(), variable->max(), dim_at)) ==
            dims[axis])
          continue;
        return ErrorAt(
            {}, message::Compose(message::Quoted{array.name}, ", ", sizes.Describe(array.shape),
                                 ", is given ", dims[axis], " for its dimension ",
                                 static_cast<int64_t>(axis), ", which fits no '",
                                 sizes.Describe(*variable), "' from ", variable->min(),
                                 " to its bound, ", variable->max()));
      }
    }
  }
  return llvm::Error::success();
}

std::vector<SizeValues> SizesToTry(const LibrarySizes& sizes, const SizeValues& pinned) {
  Extents movable;
  for (const SizeVariable& variable : sizes.variables) {
    if (pinned.count(variable.extent.variable_name()) == 0) movable.push_back(variable.extent);
  }
  std::vector<SizeValues> all;
  // Each variable takes these shares of its range in another order.
  constexpr double kShares[] = {0.03, 0.29, 0.71};
  constexpr size_t kBetween = std::size(kShares);
  for (size_t trial = 0; trial < kBetween + 2; ++trial) {
    SizeValues values = pinned;
    for (size_t i = 0; i < movable.size(); ++i) {
      const int64_t least = movable[i].min(), bound = movable[i].max();
      int64_t value = trial == 0 ? least : bound;
      if (trial > 0 && trial <= kBetween) {
        const double share = kShares[(trial - 1 + i) % kBetween];
        value = (least + 1 + static_cast<int64_t>(share * static_cast<double>(bound - least))) | 1;
      }
      values[movable[i].variable_name()] = std::min(value, bound);
    }
    if (Mend(sizes, movable, values) && !llvm::errorToBool(sizes.Check(values)) &&
        !llvm::is_contained(all, values))
      all.push_back(std::move(values));
  }
  return all;
}

Literal Resized(const Literal& array, const Shape& shape) {
  if (array.shape() == shape) return array;
  Literal resized(shape);
  const Dims from = array.dims(), strides = RowMajorStrides(from), to = resized.dims();
  for (int64_t i = 0, size = array.size() > 0 ? resized.size() : 0; i < size; ++i) {
    int64_t source = 0, rest = i;
    for (size_t axis = to.size(); axis-- > 0; rest /= to[axis])
      source += rest % to[axis] % from[axis] * strides[axis];
    resized.CopyElement(i, array, source);
  }
  return resized;
}

}  // namespace hlo2cpp
