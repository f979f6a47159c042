// Results that depend on every rounding, against values worked out here in plain C++.
#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "compiler/eval/evaluator.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/batch/batch.h"
#include "tests/support/optimized.h"

namespace hlo2cpp {
namespace {

using Type = ElementType;

Literal Tabulated(const Shape& shape, const std::function<double(int64_t)>& value_at) {
  Literal values(shape);
  for (int64_t i = 0; i < values.size(); ++i) values.SetFloat(i, value_at(i));
  return values;
}

std::string Entry(const std::string& body) {
  return "HloModule m\n" + ReducersFor(body) + "ENTRY main {\n" + body + "\n}";
}

// The interpreter rounds each op by itself, so its bits are the right ones.
OpCase AsWritten(const std::string& name, const std::string& body,
                 const std::vector<Literal>& arguments) {
  const std::string hlo = Entry(body);
  return {name, hlo, arguments, llvm::cantFail(Evaluate(ParseAndVerify(hlo), arguments))};
}

// Zeros, infinities and NaN, and then numbers of every size whose quotients are normal.
Literal Dividends(const Shape& shape) {
  constexpr double kSpecial[] = {-0.0, 0.0, HUGE_VAL, -HUGE_VAL, NAN};
  const int largest_exponent = (1 << (Info(shape.type()).exponent_bits - 1)) - 12;
  std::mt19937_64 random(1);
  return Tabulated(shape, [&](int64_t i) {
    if (i < 5) return kSpecial[i];
    // Neighbours are of a size, or most vectors would have a lane that needs the divider.
    const int exponent =
        static_cast<int>(2 * i * largest_exponent / shape.element_count().value()) -
        largest_exponent;
    return std::ldexp(1 + static_cast<double>(random() >> 12) * 0x1p-52, exponent) *
           (i % 2 == 0 ? 1 : -1);
  });
}

TEST(Rounding, EachElementwiseOpRoundsAsWritten) {
  std::vector<OpCase> cases;
  for (const Type type : {Type::kF32, Type::kF64}) {
    for (const int64_t size : {13, 2003}) {  // As scalars, and in vectors.
      const Shape shape(type, {size});
      const std::string name = Name(type).upper() + "x" + std::to_string(size);
      const std::string x = "x = " + shape.ToString() + " parameter(0)\n";
      std::vector<std::string> quotients;
      for (const std::string divisor : {"3", "-255", "0.1"}) {
        quotients.push_back("divide(x, " + shape.ToString() + " broadcast(" + Name(type).str() +
                            "[] constant(" + divisor + ")))");
      }
      cases.push_back(AsWritten("Quotients" + name,
                                x + "r = tuple(" + llvm::join(quotients, ", ") + ")",
                                {Dividends(shape)}));

      const Literal thirds =
          Tabulated(shape, [](int64_t i) { return static_cast<double>(i + 1) / 3; });
      OpCase zeros{"DifferenceOfSquares" + name,
                   Entry(x + "y = " + shape.ToString() +
                         " parameter(1)\n r = sqrt(subtract(multiply(x, x), multiply(y, y)))"),
                   {thirds, thirds},
                   {Literal(shape)}};
      cases.push_back(zeros);
      zeros.name = "TimesOwnConjugate" + name;
      zeros.hlo = Entry(
          x + "y = " + shape.ToString() +
          " parameter(1)\n r = imag(multiply(complex(x, sqrt(y)), complex(x, negate(sqrt(y)))))");
      cases.push_back(zeros);
    }
  }
  ExpectCompiledResults(cases, Build::kPortable);
}

// Every term is alike, so that every rounding errs the same way. Result i has `terms_in(i)` of
// them.
OpCase FlatSum(const std::string& name, const Dims& sizes, const std::string& sum,
               const Dims& result, const std::function<int64_t(int64_t)>& terms_in,
               double term = 0.7F) {
  const Shape shape(Type::kF32, sizes);
  const Literal expected = Tabulated(Shape(Type::kF32, result), [&](int64_t i) {
    return term * static_cast<double>(terms_in(i));
  });
  return {name,
          Entry("x = " + shape.ToString() +
                " parameter(0)\n zero = f32[] constant(-0)\n r = " + sum + ", to_apply=add_f32"),
          {Tabulated(shape, [&](int64_t) { return term; })},
          {expected},
          std::isnormal(term) ? 0.25 : 0};
}

TEST(Rounding, LongSumsDoNotDrift) {
  const auto always = [](int64_t count) { return [count](int64_t) { return count; }; };
  const std::string cumulative = "reduce-window(x, zero), window={size=100003 pad=100002_0}";
  const auto so_far = [](int64_t i) { return i + 1; };
  ExpectCompiledResults(
      {FlatSum("Columns", {50177, 19}, "reduce(x, zero), dimensions={0}", {19}, always(50177)),
       FlatSum("FewColumns", {200003, 3}, "reduce(x, zero), dimensions={0}", {3}, always(200003)),
       FlatSum("TwoLoops", {223, 2, 211, 5}, "reduce(x, zero), dimensions={0,2}", {2, 5},
               always(int64_t{223} * 211)),
       FlatSum("Rows", {2, 65003}, "reduce(x, zero), dimensions={1}", {2}, always(65003)),
       FlatSum("Window", {30011, 17}, "reduce-window(x, zero), window={size=30011x1}", {1, 17},
               always(30011)),
       FlatSum("Cumulative", {100003}, cumulative, {100003}, so_far),
       FlatSum("CumulativeInfinities", {100003}, cumulative, {100003}, so_far, HUGE_VAL),
       FlatSum("CumulativeNegativeZeros", {100003}, cumulative, {100003}, so_far, -0.0),
       FlatSum("CumulativeColumnsBackwards", {20011, 17},
               "reduce-window(x, zero), window={size=20011x1 pad=0_20010x0_0}", {20011, 17},
               [](int64_t i) { return 20011 - i / 17; })},
      Build::kPortable);
}

// The bits enter and leave as integers, so that they are compared exactly.
TEST(Rounding, MovesKeepTheBitsOfEveryNarrowFloat) {
  std::vector<OpCase> cases;
  for (const Type type :
       {Type::kF16, Type::kBF16, Type::kF8E5M2, Type::kF8E4M3FN, Type::kF8E8M0FNU}) {
    const int64_t count = int64_t{1} << BitWidth(type);
    const Shape floats(type, {count});
    Literal bits(floats.WithType(UnsignedType(BitWidth(type))));
    for (int64_t i = 0; i < count; ++i) bits.SetBits(i, i);
    const bool has_payloads = type != Type::kF8E4M3FN && type != Type::kF8E8M0FNU;
    cases.push_back(AsWritten(
        Name(type).upper(),
        "bits = " + bits.shape().ToString() + " parameter(0)\n x = " + floats.ToString() +
            " bitcast-convert(bits)\n"
            "turned = reverse(x), dimensions={0}\n nan = " +
            Name(type).str() + (has_payloads ? "[] constant(-nan(0x1))" : "[] constant(nan)") +
            "\n moved = pad(turned, nan), padding=3_-3\n moved_bits = " + bits.shape().ToString() +
            " bitcast-convert(moved)",
        {bits}));
  }
  ExpectCompiledResults(cases, Build::kNative);
}

}  // namespace
}  // namespace hlo2cpp
