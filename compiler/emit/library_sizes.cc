#include "compiler/emit/library_sizes.h"

#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/graph/sizes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

auto InUsersNames(const LibrarySizes& sizes) {
  return [&sizes](Extent extent) {
    for (const SizeVariable& variable : sizes.variables) {
      if (variable.extent == extent)
        return Extent::Variable(variable.name, extent.min(), extent.max());
    }
    return extent;
  };
}

}  // namespace

const SizeVariable* LibrarySizes::Find(llvm::StringRef name) const {
  const auto found =
      llvm::find_if(variables, [&](const SizeVariable& each) { return each.name == name; });
  return found != variables.end() ? &*found : nullptr;
}

SizeValues LibrarySizes::Bounds() const {
  SizeValues values;
  for (const auto& [name, extent] : variables) values[extent.variable_name()] = extent.max();
  return values;
}

const SizeAssertion* LibrarySizes::FirstBroken(const SizeValues& values) const {
  const auto found =
      llvm::find_if(assertions, [&](const SizeAssertion& each) { return !HoldsAt(each, values); });
  return found != assertions.end() ? &*found : nullptr;
}

llvm::Error LibrarySizes::Check(const SizeValues& values) const {
  for (const auto& [name, extent] : variables) {
    const int64_t value = extent.Evaluate(values);
    if (value >= extent.min() && value <= extent.max()) continue;
    return ErrorAt(
        {}, message::Compose("the size ", message::Quoted{name}, " cannot be ", value,
                             "; it goes from ", extent.min(), " to its bound, ", extent.max()));
  }
  const SizeAssertion* broken = FirstBroken(values);
  if (broken == nullptr) return llvm::Error::success();
  return ErrorAt({}, Describe(values) + " breaks the assertion " + Describe(*broken));
}

std::string LibrarySizes::Describe(Extent extent) const {
  return extent.Substitute(InUsersNames(*this)).ToString();
}

std::string LibrarySizes::Describe(const Shape& shape) const {
  return SubstituteSizes(shape, InUsersNames(*this)).ToString();
}

std::string LibrarySizes::Describe(const SizeAssertion& assertion) const {
  return Describe(assertion.lhs) + (assertion.is_equality ? " == " : " <= ") +
         Describe(assertion.rhs) + (assertion.reason.empty() ? "" : " (" + assertion.reason + ")");
}

std::string LibrarySizes::Describe(const SizeValues& values) const {
  std::vector<std::string> parts;
  for (const auto& [name, extent] : variables)
    parts.push_back(name + " = " + std::to_string(extent.Evaluate(values)));
  return llvm::join(parts, ", ");
}

bool HoldsAt(const SizeAssertion& assertion, const SizeValues& values) {
  // Unlike Evaluate, this bears the overflow of an assertion that is yet to be refused.
  const auto at_values = [&](Extent variable) -> Extent { return variable.Evaluate(values); };
  return SizeAssertion{assertion.lhs.Substitute(at_values), assertion.rhs.Substitute(at_values),
                       assertion.is_equality}
      .AlwaysHolds();
}

bool GrowsWith(Extent extent, Extent variable) {
  return IsLess(extent,
                extent.Substitute([&](Extent each) { return each == variable ? each + 1 : each; }));
}

}  // namespace hlo2cpp
