// The passes that make arithmetic on indices, and lookups, cheaper.
#include <gmock/gmock.h>

#include <cmath>
#include <string>

#include "compiler/passes/optimize/one_hot_products.h"
#include "tests/passes/pass_test_util.h"

namespace hlo2cpp::expansion_testing {
namespace {

// As JAX writes `x // divisor` and `x % divisor`, for every s8.
std::string FloorDivision(int divisor) {
  return R"(ENTRY main {
    x = s8[256] parameter(0)
    zero = s8[] constant(0)  zeros = s8[256] broadcast(zero), dimensions={}
    one = s8[] constant(1)  ones = s8[256] broadcast(one), dimensions={}
    c = s8[] constant()" +
         std::to_string(divisor) + R"()  divisor = s8[256] broadcast(c), dimensions={}
    q = divide(x, divisor)  r = remainder(x, divisor)
    inexact = compare(r, zeros), direction=NE
    x_sign = sign(x)  divisor_sign = sign(divisor)
    signs_differ = compare(x_sign, divisor_sign), direction=NE
    lowers = and(signs_differ, inexact)  lowered = subtract(q, ones)
    quotient = select(lowers, lowered, q)
    r_negative = compare(r, zeros), direction=LT
    divisor_negative = compare(divisor, zeros), direction=LT
    opposed = compare(r_negative, divisor_negative), direction=NE
    wraps = and(opposed, inexact)  wrapped = add(r, divisor)
    modulus = select(wraps, wrapped, r)
    ROOT t = tuple(quotient, modulus)
  })";
}

TEST(FloorDivision, APositiveConstantNeedsNoCorrection) {
  Literal every_value(Shape(ElementType::kS8, {256}));
  for (int64_t i = 0; i < every_value.size(); ++i) every_value.SetBits(i, i - 128);
  for (const int divisor : {2, 3, 7, 64, 127, -3}) {
    const Module module = Optimized(FloorDivision(divisor));
    EXPECT_EQ(Count(module, Opcode::kSelect), divisor > 0 ? 0U : 2U) << divisor;
    EXPECT_TRUE(SameValues(module, ParseAndVerify(FloorDivision(divisor)), {every_value}, 0));
  }
}

// The type in which positions times `factor` are computed.
ElementType TypeOfMultiples(const std::string& factor) {
  const Module module = Optimized(R"(ENTRY main {
    table = f32[1001] parameter(0)
    x = u8[333] parameter(1)
    i = s64[333] convert(x)
    c = s64[] constant()" + factor +
                                  R"()  factors = s64[333] broadcast(c), dimensions={}
    at = multiply(i, factors)
    ROOT y = f32[333] gather(table, at), offset_dims={}, collapsed_slice_dims={0},
        start_index_map={0}, index_vector_dim=1, slice_sizes={1}
  })");
  return FindAll(module, Opcode::kMultiply).at(0)->type();
}

TEST(NarrowIndices, OnlyWhatSurelyFitsIsNarrowed) {
  EXPECT_EQ(TypeOfMultiples("3"), ElementType::kS32);
  EXPECT_EQ(TypeOfMultiples("8421503"), ElementType::kS32);
  EXPECT_EQ(TypeOfMultiples("8421505"), ElementType::kS64);  // 255 of these pass 2^31.
}

constexpr const char* kOneHotProduct = R"(ENTRY main {
  labels = s32[9] parameter(0)
  table = f32[37,3] parameter(1)
  wanted = s32[9,37] broadcast(labels), dimensions={0}
  classes = s32[9,37] iota(), iota_dimension=1
  is_hot = compare(wanted, classes), direction=EQ
  hot = f32[9,37] convert(is_hot)
  ROOT y = f32[9,3] dot(hot, table), lhs_contracting_dims={1}, rhs_contracting_dims={0}
})";

TEST(OneHotProducts, ALookupKeepsWhatZerosMakeOfInfinities) {
  const Module module = Checked(kOneHotProduct, LookUpOneHotProducts);
  EXPECT_EQ(Count(module, Opcode::kDot), 0U);

  std::vector<Literal> arguments = RandomArguments(module, 1);
  const int64_t labels[] = {0, 5, 36, 37, -1, 5, 6, 1000, 7};
  for (int64_t i = 0; i < 9; ++i) arguments[0].SetBits(i, labels[i]);
  arguments[1].SetFloat(5 * 3 + 1, INFINITY);
  arguments[1].SetFloat(6 * 3 + 2, NAN);
  EXPECT_TRUE(SameValues(module, ParseAndVerify(kOneHotProduct), arguments, 0));
}

TEST(OneHotProducts, NoClassGivesZeroEvenIfTheTableHasNone) {
  std::string hlo = kOneHotProduct;
  hlo.replace(hlo.find("f32[37,3]"), 3, "f8e8m0fnu");
  const Module module = Optimized(hlo);
  EXPECT_EQ(Count(module, Opcode::kDot), 0U);
  std::vector<Literal> arguments = RandomArguments(module, 1);
  arguments[0].SetBits(0, 37);
  EXPECT_EQ(Results(module, arguments)[0].GetFloat(0), 0);
}

}  // namespace
}  // namespace hlo2cpp::expansion_testing
