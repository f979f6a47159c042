#include "compiler/driver/choose_sizes.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "compiler/emit/identifiers.h"
#include "compiler/hlo/graph/input_limits.h"
#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/hlo/verify/size_assertions.h"
#include "compiler/hlo/verify/verifier.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "runtime/size_rules.h"

namespace hlo2cpp {
namespace {

using message::Compose;

// How far a variable's least value is raised, a step at a time. The assertions catch the rest.
constexpr int64_t kMostSteps = 4096;

// Of a module whose variables still have the user's names.
LibrarySizes SizesOf(const Module& module) {
  LibrarySizes sizes{{}, module.size_assertions};
  for (const Extent variable : module.sizes)
    sizes.variables.push_back({variable.variable_name().str(), variable});
  return sizes;
}

std::set<std::string> NamesIn(const SizeAssertion& assertion) {
  std::set<std::string> names;
  for (const Extent side : {assertion.lhs, assertion.rhs})
    side.ForEachVariable([&](Extent variable) { names.insert(variable.variable_name().str()); });
  return names;
}

std::string FlagOf(const SizeOptions& options, const std::string& name) {
  const bool is_bounded = options.bounds.count(name) != 0;
  return Compose(is_bounded ? "--bound " : "--size ", name, "=",
                 (is_bounded ? options.bounds : options.values).at(name));
}

// The bound of each variable, or its fixed value.
llvm::Expected<SizeValues> LargestValues(const SizeOptions& options, const LibrarySizes& sizes) {
  SizeValues largest;
  std::vector<std::string> missing;
  for (const auto& [name, variable] : sizes.variables) {
    const auto& given = options.bounds.count(name) != 0 ? options.bounds : options.values;
    if (given.count(name) == 0) {
      missing.push_back(name);
      continue;
    }
    const int64_t value = largest[name] = given.at(name);
    if (value >= variable.min() && value <= variable.max()) continue;
    const bool is_low = value < variable.min();
    return ErrorAt(
        {}, Compose(FlagOf(options, name), is_low ? " is too small" : " is too large",
                    ": the module needs '", name, "' to be ", is_low ? "at least " : "at most ",
                    is_low ? variable.min() : variable.max()));
  }
  if (missing.empty()) return largest;
  const std::string& first = missing.front();
  const int64_t most = sizes.Find(first)->extent.max();
  return ErrorAt(
      {},
      Compose(missing.size() == 1 ? "the size " : "the sizes ", ListNames(missing),
              missing.size() == 1 ? " has" : " have", " neither a bound nor a value; pass --bound ",
              first, "=N to choose it at run time, up to N, or --size ", first, "=N to fix it",
              most == Extent::kUnbounded ? "" : Compose(" (the module allows up to ", most, ")")));
}

llvm::Error CheckAssertions(const SizeOptions& options, const LibrarySizes& sizes,
                            const SizeValues& largest) {
  const SizeAssertion* broken = sizes.FirstBroken(largest);
  if (broken == nullptr) return llvm::Error::success();
  std::vector<std::string> flags;
  Diagnostics notes;
  for (const std::string& name : NamesIn(*broken)) {
    flags.push_back(FlagOf(options, name));
    if (options.bounds.count(name) != 0)
      notes = {NoteAt({}, "each size starts at its bound, so the bounds must be valid sizes")};
  }
  return ErrorAt({},
                 (flags.empty() ? "the module" : llvm::join(flags, " ")) +
                     " breaks the assertion " + sizes.Describe(*broken),
                 std::move(notes));
}

llvm::Error CheckAssertionsFit(const LibrarySizes& sizes) {
  for (const SizeAssertion& assertion : sizes.assertions) {
    for (const Extent side : {assertion.lhs, assertion.rhs}) {
      if (side.min() >= -kMaxElements && side.max() <= kMaxElements) continue;
      return ErrorAt({}, "the bounds are too large for the assertion " + sizes.Describe(assertion));
    }
  }
  return llvm::Error::success();
}

// An assertion about one variable often only says how small it can be. As part of its range, that
// helps rewrites to prove what they need, and tells callers the true least value.
void RaiseLeastValues(Module& module) {
  llvm::StringMap<Extent> narrowed;
  for (const Extent variable : module.sizes) {
    const std::string name = variable.variable_name().str();
    LibrarySizes alone;
    for (const SizeAssertion& assertion : module.size_assertions) {
      if (NamesIn(assertion) == std::set{name}) alone.assertions.push_back(assertion);
    }
    int64_t least = variable.min();
    const int64_t last = std::min(variable.max(), least + kMostSteps);
    while (least < last && alone.FirstBroken({{name, least}}) != nullptr) ++least;
    narrowed[name] = Extent::Variable(name, least, variable.max());
  }
  SubstituteSizes(module, [&](Extent variable) { return narrowed[variable.variable_name()]; });
}

auto FromOwnTo(const LibrarySizes& own, const LibrarySizes& merged) {
  return [&](Extent extent) { return merged.Find(own.Describe(extent))->extent; };
}

}  // namespace

llvm::Expected<LibrarySizes> ChooseSizes(const SizeOptions& options, Module& module) {
  const LibrarySizes as_read = SizesOf(module);
  llvm::Expected<SizeValues> largest = LargestValues(options, as_read);
  if (!largest) return largest.takeError();
  if (llvm::Error error = CheckAssertions(options, as_read, *largest)) return error;
  if (as_read.empty()) return LibrarySizes();
  SubstituteSizes(module, [&](Extent variable) -> Extent {
    const llvm::StringRef name = variable.variable_name();
    if (options.bounds.count(name.str()) == 0) return largest->lookup(name);
    return Extent::Variable(name, variable.min(), largest->lookup(name));
  });
  if (llvm::Error error = AddImpliedSizeAssertions(module)) return error;
  if (llvm::Error error = CheckAssertionsFit(SizesOf(module))) return error;
  if (llvm::Error error = CheckAssertions(options, SizesOf(module), *largest)) return error;
  RaiseLeastValues(module);
  if (llvm::Error error = Verify(module)) return error;
  const LibrarySizes own = SizesOf(module);
  llvm::Expected<LibrarySizes> renamed = MergeSizes(own);
  if (renamed) AdoptSizes(own, *renamed, module);
  return renamed;
}

llvm::Error CheckSizesExist(const SizeOptions& options, llvm::ArrayRef<std::string> names) {
  const std::set<std::string> known(names.begin(), names.end());
  for (const auto* given : {&options.bounds, &options.values}) {
    for (const auto& [name, value] : *given) {
      if (known.count(name) != 0) continue;
      return ErrorAt({}, Compose(FlagOf(options, name), " names no size; the module has ",
                                 ListNames({known.begin(), known.end()})));
    }
  }
  return llvm::Error::success();
}

llvm::Expected<LibrarySizes> MergeSizes(llvm::ArrayRef<LibrarySizes> parts) {
  std::vector<llvm::StringRef> names;
  llvm::StringMap<std::pair<int64_t, int64_t>> ranges;
  for (const LibrarySizes& part : parts) {
    for (const auto& [name, extent] : part.variables) {
      const auto [range, is_new] = ranges.try_emplace(name, extent.min(), extent.max());
      range->second.first = std::max(range->second.first, extent.min());
      if (is_new) names.emplace_back(name);
    }
  }
  if (names.size() > runtime::kMostSizes) {
    return ErrorAt({}, "at most " + llvm::Twine(runtime::kMostSizes) +
                           " sizes can be chosen at run time; fix some with --size");
  }
  LibrarySizes merged;
  for (const auto [name, identifier] : llvm::zip(names, PublicNames(names))) {
    const auto [least, bound] = ranges[name];
    merged.variables.push_back({name.str(), Extent::Variable(identifier, least, bound)});
  }
  for (const LibrarySizes& part : parts) {
    for (SizeAssertion assertion : part.assertions) {
      assertion.lhs = assertion.lhs.Substitute(FromOwnTo(part, merged));
      assertion.rhs = assertion.rhs.Substitute(FromOwnTo(part, merged));
      const auto is_the_same = [&](const SizeAssertion& other) {
        return other.rhs - other.lhs == assertion.rhs - assertion.lhs &&
               other.is_equality == assertion.is_equality;
      };
      if (!assertion.AlwaysHolds() && llvm::none_of(merged.assertions, is_the_same))
        merged.assertions.push_back(std::move(assertion));
    }
  }
  return merged;
}

void AdoptSizes(const LibrarySizes& own, const LibrarySizes& merged, Module& module) {
  SubstituteSizes(module, FromOwnTo(own, merged));
  module.sizes.clear();
  for (const SizeVariable& variable : merged.variables) module.sizes.push_back(variable.extent);
  module.size_assertions = merged.assertions;
}

llvm::Error CheckShapeIsFixed(const InterfaceArray& array, const LibrarySizes& sizes,
                              const llvm::Twine& role) {
  std::string name;
  for (const Extent dim : array.shape.dims())
    dim.ForEachVariable([&](Extent variable) { name = sizes.Describe(variable); });
  if (name.empty()) return llvm::Error::success();
  return ErrorAt({}, "'" + array.name + "', " + sizes.Describe(array.shape) + ", cannot be " +
                         role +
                         ", since its shape depends on a size that is chosen at run time; fix "
                         "that with --size " +
                         name + "=VALUE");
}

}  // namespace hlo2cpp
