#include "compiler/passes/rewriting/expression.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

namespace hlo2cpp {
namespace {

std::vector<Opcode> OpsOfSum(bool builds_left_first) {
  Computation computation;
  Builder b(computation);
  const Expr x(b, b.Parameter(Shape(ElementType::kF32)));
  BuildFormula(b, [&] {
    const Expr first = builds_left_first ? Abs(x) : -x;
    const Expr second = builds_left_first ? -x : Abs(x);
    return (builds_left_first ? first + second : second + first).get();
  });
  std::vector<Opcode> opcodes;
  for (const auto& op : computation.instructions) opcodes.push_back(op->opcode);
  return opcodes;
}

TEST(BuildFormula, TheOrderOfEvaluationLeavesNoTrace) {
  for (const bool builds_left_first : {false, true}) {
    EXPECT_THAT(OpsOfSum(builds_left_first), testing::ElementsAre(Opcode::kParameter, Opcode::kAbs,
                                                                  Opcode::kNegate, Opcode::kAdd));
  }
}

}  // namespace
}  // namespace hlo2cpp
