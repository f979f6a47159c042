// The rewrites that only Arithmetic::kFast allows.
#include <string>
#include <vector>

#include "llvm/ADT/StringExtras.h"
#include "tests/passes/pass_test_util.h"

namespace hlo2cpp {
namespace {

// The arithmetic that is left of an entry with this body.
std::string OpsLeft(Arithmetic arithmetic, const std::string& body) {
  const std::string option = arithmetic == Arithmetic::kFast ? "true" : "false";
  const Module module =
      Optimized("HloModule m, hlo2cpp_fast_math=" + option + " ENTRY main {" + body + "}");
  std::vector<llvm::StringRef> names;
  for (const auto& op : module.entry->instructions) {
    if (IsElementwise(op->opcode)) names.push_back(Name(op->opcode));
  }
  return llvm::join(names, " ");
}

void ExpectOps(const std::string& body, const std::string& exact, const std::string& fast) {
  EXPECT_EQ(OpsLeft(Arithmetic::kExact, body), exact) << body;
  EXPECT_EQ(OpsLeft(Arithmetic::kFast, body), fast) << body;
}

std::string WithConstant(const std::string& type, const std::string& value, const std::string& op) {
  return "x = " + type + "[] parameter(0) c = " + type + "[] constant(" + value + ") y = " + op;
}

TEST(FastMath, FusesAProductWithOneUser) {
  const std::string product = "a = f32[3] parameter(0) b = f32[3] parameter(1) p = multiply(a, b) ";
  ExpectOps(product + "y = add(a, p)", "multiply add", "fma");
  ExpectOps(product + "y = subtract(p, a)", "multiply subtract", "negate fma");
  ExpectOps(product + "y = subtract(a, p)", "multiply subtract", "negate fma");
  ExpectOps(product + "y = add(a, p) t = tuple(y, p)", "multiply add", "multiply add");
  ExpectOps(product + "q = opt-barrier(p) y = add(a, q)", "multiply add", "multiply add");
}

TEST(FastMath, MultipliesByAReciprocalThatIsANormalWideFloat) {
  ExpectOps(WithConstant("f32", "7.5", "divide(x, c)"), "divide", "multiply");
  ExpectOps(WithConstant("f64", "3e38", "divide(x, c)"), "divide", "multiply");
  ExpectOps(WithConstant("f32", "3e38", "divide(x, c)"), "divide", "divide");
  ExpectOps(WithConstant("f32", "0", "divide(x, c)"), "divide", "divide");
  ExpectOps(WithConstant("bf16", "7.5", "divide(x, c)"), "divide", "divide");
  ExpectOps(WithConstant("s32", "7", "divide(x, c)"), "divide", "divide");
}

TEST(FastMath, DividesOnceForEachValueOfABroadcast) {
  ExpectOps(R"(x = f32[3,37] parameter(0)  sums = f32[3] parameter(1)
               divisors = f32[3,37] broadcast(sums), dimensions={0}  y = divide(x, divisors))",
            "divide", "divide multiply");
}

TEST(FastMath, UsesTheIdentitiesOfZero) {
  ExpectOps(WithConstant("f32", "0", "add(c, x)"), "add", "");
  ExpectOps(WithConstant("bf16", "0", "multiply(c, x)"), "multiply", "");
  ExpectOps(WithConstant("f64", "0", "divide(c, x)"), "divide", "");
  ExpectOps(WithConstant("f32", "0", "subtract(c, x)"), "subtract", "negate");
  ExpectOps(WithConstant("f32", "-0", "subtract(x, c)"), "subtract", "");
  ExpectOps(WithConstant("f32", "0", "subtract(x, x)"), "subtract", "");
}

TEST(FastMath, IsKeptInADump) {
  Module module = ParseAndVerify("main { x = f32[] parameter(0) }");
  EXPECT_EQ(ParseAndVerify(Print(module)).arithmetic, Arithmetic::kExact);
  module.arithmetic = Arithmetic::kFast;
  EXPECT_EQ(ParseAndVerify(Print(module)).arithmetic, Arithmetic::kFast);
}

}  // namespace
}  // namespace hlo2cpp
