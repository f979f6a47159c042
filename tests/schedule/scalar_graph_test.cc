// What is left of a module in its scalar graph.
#include "compiler/hlo/graph/scalar_graph.h"

#include <gmock/gmock.h>

#include <cmath>
#include <string>

#include "compiler/ir/interpreter/interpreter.h"
#include "compiler/passes/sparse/scalar_builder.h"
#include "compiler/passes/sparse/scalar_factoring.h"
#include "compiler/passes/sparse/scalar_passes.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/support/built.h"
#include "tests/support/derivatives.h"
#include "tests/support/literals.h"

namespace hlo2cpp {
namespace {

using Element = ScalarGraph::Element;

// Builds a graph of one input, a node at a time.
class Formula {
 public:
  explicit Formula(Arithmetic arithmetic, ElementType type = ElementType::kF64)
      : builder_(arithmetic), type_(type), input_(builder_.Input(0, Shape(type, {8}))) {}

  Element X(int32_t i) const { return {input_, i}; }
  Element Number(double value) { return builder_.Number(type_, value); }
  Element Of(Opcode opcode, llvm::ArrayRef<Element> operands) {
    return builder_.Compute({opcode}, type_, operands);
  }
  Element Add(Element a, Element b) { return Of(Opcode::kAdd, {a, b}); }
  Element Times(Element a, Element b) { return Of(Opcode::kMultiply, {a, b}); }

  // The ops that these results need after a pass, with the lanes of any that has several.
  std::string OpsFor(const ScalarBuilder::Elements& results,
                     void (*pass)(ScalarGraph&) = RemoveDeadNodes) {
    ScalarGraph graph = builder_.graph();
    graph.results = {results};
    RemoveDeadNodes(graph);
    pass(graph);
    std::vector<std::string> ops;
    for (const ScalarGraph::Node& node : graph.nodes) {
      if (node.kind == ScalarGraph::Kind::kCompute)
        ops.push_back(Name(node.operation.opcode).str() +
                      (node.lanes > 1 ? std::to_string(node.lanes) : ""));
    }
    return llvm::join(ops, " ");
  }

 private:
  ScalarBuilder builder_;
  ElementType type_;
  ScalarGraph::Id input_;
};

TEST(ScalarBuilder, DropsOnlyWhatIsExactByDefault) {
  Formula f(Arithmetic::kExact);
  EXPECT_EQ(f.OpsFor({f.Times(f.Number(1), f.X(0)), f.Add(f.X(1), f.Number(-0.0))}), "");
  EXPECT_EQ(f.OpsFor({f.Times(f.X(0), f.Number(0)), f.Add(f.X(1), f.Number(0))}), "multiply add");
  EXPECT_EQ(f.OpsFor({f.Times(f.Times(f.X(0), f.Number(3)), f.Number(5))}), "multiply multiply");
  EXPECT_EQ(f.OpsFor({f.Of(Opcode::kSubtract, {f.X(0), f.X(0)})}), "subtract");
  EXPECT_EQ(f.OpsFor({f.Times(f.Number(1e-300), f.Number(1e-10))}), "multiply");  // A denormal.
}

TEST(ScalarBuilder, ComputesSymmetricHalvesOnce) {
  Formula f(Arithmetic::kFast);
  const auto minus = [&](Element x) { return f.Of(Opcode::kNegate, x); };
  EXPECT_TRUE(f.Times(minus(f.X(0)), f.X(1)) == f.Times(minus(f.X(1)), f.X(0)));
  EXPECT_TRUE(f.Add(f.X(0), f.Times(f.X(1), f.Number(0))) == f.X(0));
}

TEST(ScalarBuilder, MergesScalesUnlessTheyWouldOverflow) {
  Formula f(Arithmetic::kFast, ElementType::kF32);
  const Element triple = f.Times(f.X(0), f.Number(3)), huge = f.Number(1e30);
  EXPECT_TRUE(f.Add(triple, f.X(0)) == f.Times(f.X(0), f.Number(4)));
  EXPECT_EQ(f.OpsFor({f.Times(f.Times(f.X(0), huge), huge)}), "multiply multiply");
}

TEST(ShareFactors, MultipliesCommonFactorsOnceInF64Alone) {
  const auto ops_in = [](ElementType type) {
    Formula f(Arithmetic::kFast, type);
    ScalarBuilder::Elements tangents;
    for (const int i : {2, 3, 4}) tangents.push_back(f.Times(f.Times(f.X(0), f.X(i)), f.X(1)));
    return llvm::count(f.OpsFor(tangents, ShareFactors), ' ') + 1;
  };
  EXPECT_EQ(ops_in(ElementType::kF64), 4);
  EXPECT_EQ(ops_in(ElementType::kF32), 6);
}

TEST(ShareFactors, KeepsTheOrderOfTermsThatAreNotProducts) {
  Formula f(Arithmetic::kFast);
  const Element rounder = f.Number(0x1.8p52);
  const Element rounded =
      f.Of(Opcode::kSubtract, {f.Add(f.Times(f.X(0), f.X(1)), rounder), rounder});
  EXPECT_EQ(f.OpsFor({rounded}, ShareFactors), "multiply add subtract");
  EXPECT_EQ(f.OpsFor({f.Add(f.Times(f.X(0), f.X(2)), f.Times(f.X(1), f.X(2)))}, ShareFactors),
            "add multiply");
}

TEST(PackMathCalls, MakesOneVectorOfIndependentCallsAndKeepsSineBesideCosine) {
  Formula f(Arithmetic::kExact);
  ScalarBuilder::Elements results;
  for (const int i : {0, 5, 2, 3, 1}) results.push_back(f.Of(Opcode::kSin, f.X(i)));
  results.push_back(f.Of(Opcode::kSin, results[0]));
  for (const int i : {0, 1, 2, 3, 5}) results.push_back(f.Of(Opcode::kCos, f.X(i)));
  EXPECT_EQ(f.OpsFor(results, PackMathCalls), "sine5 cosine5 sine");
}

const ScalarGraph* GraphOf(const Built& built) {
  for (const auto& op : built.module.entry->instructions) {
    if (const auto* code = op->GetIf<ScalarCode>()) return code->graph.get();
  }
  return nullptr;
}

TEST(Scalarize, GivesALongerChainTheSameNodes) {
  const Built shorter(ParseAndOptimize(ChainJacobian(41))),
      longer(ParseAndOptimize(ChainJacobian(411)));
  ASSERT_NE(GraphOf(shorter), nullptr);
  ASSERT_NE(GraphOf(longer), nullptr);
  EXPECT_EQ(GraphOf(shorter)->nodes.size(), GraphOf(longer)->nodes.size());
  EXPECT_LT(GraphOf(longer)->nodes.size(), 20);
}

TEST(Scalarize, LeavesDenseWorkToItsLoops) {
  const Built built(
      R"(ENTRY main { x = f64[19,23] parameter(0)  y = multiply(x, x)  z = add(y, x) })",
      ", hlo2cpp_fast_math=true");
  EXPECT_EQ(GraphOf(built), nullptr);
}

TEST(Scalarize, KeepsNansAndSignedZerosByDefault) {
  const std::string hlo = ChainJacobian(13, /*is_fast=*/false);
  const Built built(ParseAndOptimize(hlo));
  ASSERT_NE(GraphOf(built), nullptr);
  Literal x(Shape(ElementType::kF64, {13}));
  for (const auto& [i, value] : {std::pair(2, NAN), {5, -0.0F}, {7, INFINITY}, {8, -2.0F}})
    x.SetFloat(i, value);
  EXPECT_TRUE(LiteralsMatch(llvm::cantFail(ir::Interpret(built.program, x)),
                            llvm::cantFail(Evaluate(ParseAndVerify(hlo), x)), 0));
}

}  // namespace
}  // namespace hlo2cpp
