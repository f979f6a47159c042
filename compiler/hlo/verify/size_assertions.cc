#include "compiler/hlo/verify/size_assertions.h"

#include <utility>

#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/graph/names.h"
#include "compiler/hlo/graph/size_limits.h"
#include "compiler/hlo/verify/shape_inference.h"
#include "compiler/hlo/verify/shape_rules.h"

namespace hlo2cpp {
namespace {

using message::Compose;
using message::Quoted;

bool IsUsable(rules::Checker& checker, const Shape& array) {
  const std::optional<std::string> excess = WhyArrayIsTooLarge(array, Extent::kUnbounded);
  const auto* size = checker.instruction().GetIf<SizeValue>();
  return llvm::all_of(array.dims(),
                      [&](Extent dim) {
                        return checker.RequireAtMost(0, dim, "has a negative size in ", array);
                      }) &&
         checker.Require(!excess, "cannot be compiled for these sizes: ", excess.value_or("")) &&
         checker.Require(size == nullptr || IsWithinLimits(size->extent, Extent::kUnbounded),
                         "is too large at the bounds");
}

}  // namespace

SizeAssertionList::SizeAssertionList(std::vector<SizeAssertion>& assertions)
    : assertions_(assertions) {
  for (const SizeAssertion& assertion : assertions) Learn(assertion);
}

void SizeAssertionList::Add(SizeAssertion assertion) {
  if (!assertion.AlwaysHolds() && Learn(assertion)) assertions_.push_back(std::move(assertion));
}

bool SizeAssertionList::Learn(Extent slack) {
  const int64_t constant = slack.constant();
  const auto [least, is_new] = least_constants_.try_emplace(slack - constant, constant);
  if (!is_new && least->second <= constant) return false;
  least->second = constant;
  return true;
}

bool SizeAssertionList::Learn(const SizeAssertion& assertion) {
  const bool is_news = Learn(assertion.rhs - assertion.lhs);
  return (assertion.is_equality && Learn(assertion.lhs - assertion.rhs)) || is_news;
}

std::string ReasonFor(llvm::StringRef op, const Origin& origin) {
  return origin.source.empty() ? Compose("for the ", op, " ", Quoted{origin.name})
                               : Compose("for the ", op, " at ", origin.source);
}

llvm::Error AddImpliedSizeAssertions(Module& module) {
  for (const SizeAssertion& assertion : module.size_assertions) {
    for (const Extent side : {assertion.lhs, assertion.rhs}) {
      if (!IsWithinLimits(side, Extent::kUnbounded))
        return ErrorAt({}, Compose("the size ", side, " in an assertion is too large"));
    }
  }
  SizeAssertionList assertions(module.size_assertions);
  for (const Instruction* parameter : module.entry->parameters) {
    for (const Shape& array : parameter->shape.Leaves()) {
      for (const Extent size : array.dims()) {
        if (size.is_static()) continue;
        assertions.Add(
            {1, size, false,
             Compose("so that the argument ", Quoted{Stem(parameter->name())}, " is not empty")});
      }
    }
  }
  for (const auto& computation : module.computations) {
    for (const auto& op : computation->instructions) {
      rules::Checker checker(*op);
      for (const Shape& array : op->shape.Leaves()) {
        if (!IsUsable(checker, array)) return checker.Error();
      }
      for (const auto& needed : {NeedsOf(*op).inequalities, checker.needs().inequalities}) {
        for (const auto& [lesser, greater] : needed)
          assertions.Add({lesser, greater, false, ReasonFor(Name(op->opcode), op->origin)});
      }
    }
  }
  return llvm::Error::success();
}

}  // namespace hlo2cpp
