// Normalising and simplifying modules whose sizes are chosen at run time. Optimized compares the
// values at several sizes, among them those at which n - 1 is 0.
#include <string>

#include "compiler/passes/analysis/constant_values.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "tests/passes/pass_test_util.h"
#include "tests/support/optimized.h"

namespace hlo2cpp {
namespace {

using testing::HasSubstr;

std::string Sized(const std::string& text, const std::string& sizes = "n <= 21") {
  return "HloModule m, hlo2cpp_sizes={" + sizes + "}\n" + ReducersFor(text) + text;
}

const Instruction& Result(const Module& module, size_t i = 0) {
  return *module.entry->root->operand(i);
}

std::string SizeIn(const Instruction& op) {
  return op.Is(Opcode::kSize) ? op.Get<SizeValue>().extent.ToString() : Name(op.opcode).str();
}

TEST(Sizes, ArithmeticOnSizesIsOneSize) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    x = f32[n,3] parameter(0)
    rows = s32[] get-dimension-size(x), dimensions={0}
    columns = s32[] get-dimension-size(x), dimensions={1}
    all = multiply(rows, columns)  more = add(all, columns)  fewer = divide(more, columns)
    wide = s64[] convert(fewer)
    ROOT results = tuple(wide, columns)
  })"));
  EXPECT_EQ(SizeIn(Result(module)), "n + 1");
  EXPECT_EQ(SizeIn(Result(module, 1)), "constant");
}

TEST(Sizes, ArithmeticThatMayWrapOrRoundUpIsKept) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    small = s8[] size(), value={n}  square = multiply(small, small)
    signed = s32[] size(), value={n - 8}  three = s32[] constant(3)  third = divide(signed, three)
    ROOT results = tuple(square, third)
  })"));
  EXPECT_EQ(SizeIn(Result(module)), "multiply");
  EXPECT_EQ(SizeIn(Result(module, 1)), "divide");
}

TEST(Sizes, NothingThatDependsOnASizeIsConstant) {
  const Module module = Optimized(Sized(R"(
    offset { a = s32[] parameter(0)  b = s32[] parameter(1)  n = s32[] size(), value={n}
             sum = add(a, b)  ROOT r = add(sum, n) }
    ENTRY main {
      zero = s32[] constant(0)  i = s32[n] iota(), iota_dimension=0
      sum = reduce(i, zero), dimensions={0}, to_apply=add_s32
      fixed = s32[3] constant({1, 2, 3})
      shifted = reduce(fixed, zero), dimensions={0}, to_apply=offset
      n = s32[] size(), value={n}  real = f32[] convert(n)
      ROOT results = tuple(sum, shifted, real)
    })"));
  const auto constants = FindConstantValues(module);
  for (const Instruction* result : module.entry->root->operands)
    EXPECT_FALSE(constants.contains(result)) << result->name();
}

size_t ComparisonsWithLimit(const std::string& limit) {
  return Count(Optimized(Sized(R"(ENTRY main {
    i = s32[n] iota(), iota_dimension=0
    size = s32[] size(), value={)" +
                               limit + R"(}  sizes = s32[n] broadcast(size), dimensions={}
    last = s32[] size(), value={n - 1}  lasts = s32[n] broadcast(last), dimensions={}
    backwards = subtract(lasts, i)
    ROOT fits = compare(sizes, backwards), direction=GT
  })")),
               Opcode::kCompare);
}

TEST(Sizes, AnIndexIsKnownToBeBelowItsSize) {
  EXPECT_EQ(ComparisonsWithLimit("n"), 0U);
  EXPECT_EQ(ComparisonsWithLimit("n - 1"), 1U);
}

// A scan from the end, with JAX's correction of a negative index.
std::string ReverseScan(const std::string& trips) {
  return Sized(R"(
    cond { s = (s32[], s32[], f32[n], f32[]) parameter(0)
           i = get-tuple-element(s), index=0  limit = get-tuple-element(s), index=1
           ROOT go = compare(i, limit), direction=LT }
    body { s = (s32[], s32[], f32[n], f32[]) parameter(0)
           i = get-tuple-element(s), index=0  limit = get-tuple-element(s), index=1
           x = get-tuple-element(s), index=2  sum = get-tuple-element(s), index=3
           zero = s32[] constant(0)  one = s32[] constant(1)
           left = subtract(limit, i)  at = subtract(left, one)
           is_negative = compare(at, zero), direction=LT  wrapped = add(at, limit)
           start = select(is_negative, wrapped, at)
           part = dynamic-slice(x, start), dynamic_slice_sizes={1}  term = f32[] reshape(part)
           twice = add(sum, sum)  more = add(twice, term)  next = add(i, one)
           ROOT t = tuple(next, limit, x, more) }
    ENTRY main { x = f32[n] parameter(0)  zero = s32[] constant(0)  none = f32[] constant(0)
                 limit = s32[] size(), value={)" +
               trips + R"(}  first = tuple(zero, limit, x, none)
                 last = while(first), condition=cond, body=body
                 ROOT sum = get-tuple-element(last), index=3 })");
}

TEST(Sizes, AScanIsCountedAndItsIndicesAreNotNegative) {
  for (const std::string trips : {"n", "n - 1"}) {
    const Module module = Optimized(ReverseScan(trips));
    EXPECT_EQ(AsCountedLoop(*FindAll(module, Opcode::kWhile).at(0)).value().trip_count.ToString(),
              trips);
    EXPECT_EQ(Count(module, Opcode::kSelect), 0U);
  }
}

TEST(Sizes, SlicesFindTheirPartsOfConcatenationsAndPads) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    x = f32[n] parameter(0)  y = f32[2*n] parameter(1)  zero = f32[] constant(0)
    both = concatenate(x, y), dimensions={0}  second = slice(both), slice={[n:3*n]}
    padded = pad(x, zero), padding=(n)_2  inside = slice(padded), slice={[n:2*n]}
    n = s32[] size(), value={n}  third = dynamic-slice(both, n), dynamic_slice_sizes={2*n}
    unknown = slice(both), slice={[2:3]}
    ROOT results = tuple(second, inside, third, unknown)
  })"));
  EXPECT_EQ(&Result(module, 0), module.entry->parameters[1]);
  EXPECT_EQ(&Result(module, 1), module.entry->parameters[0]);
  EXPECT_EQ(&Result(module, 2), module.entry->parameters[1]);
  EXPECT_EQ(Result(module, 3).operand(0)->opcode, Opcode::kConcatenate);
}

TEST(Sizes, AReshapeOfABroadcastIsABroadcast) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    x = f32[3] parameter(0)  repeated = f32[n,2,3] broadcast(x), dimensions={2}
    ROOT merged = f32[2*n,3] reshape(repeated)
  })"));
  EXPECT_EQ(Count(module, Opcode::kReshape), 0U);
}

TEST(Sizes, AnArrayThatIsAlwaysEmptyIsNotComputed) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    x = f32[n,3] parameter(0)  one = f32[] constant(1)
    none = slice(x), slice={[0:n], [1:1]}  e = exponential(none)
    sums = reduce(e, one), dimensions={1}, to_apply=add_f32
    ROOT results = tuple(e, sums)
  })"));
  EXPECT_EQ(Count(module, Opcode::kExp) + Count(module, Opcode::kReduce), 0U);
}

TEST(Sizes, AScatterIntoNothingIsDropped) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    all = f32[n] parameter(0)  x = slice(all), slice={[1:n]}
    at = s32[1] constant({0})  update = f32[] parameter(1)
    ROOT y = scatter(x, at, update), update_window_dims={}, inserted_window_dims={0},
        scatter_dims_to_operand_dims={0}, index_vector_dim=0, to_apply=add_f32
  })"));
  EXPECT_EQ(Count(module, Opcode::kDynamicSlice), 0U);
}

TEST(Sizes, AnArgMaxIsSplitEvenIfItMayHaveNoCandidates) {
  const Module module = Optimized(Sized(R"(
    better { x = s32[] parameter(0)  i = s32[] parameter(1)  y = s32[] parameter(2)  j = s32[] parameter(3)
             wins = compare(x, y), direction=GT  ties = compare(x, y), direction=EQ
             is_first = compare(i, j), direction=LT  holds = and(ties, is_first)  keeps = or(wins, holds)
             value = select(wins, x, y)  index = select(keeps, i, j)  ROOT t = tuple(value, index) }
    ENTRY main { all = s32[3,n] parameter(0)  x = slice(all), slice={[0:3], [1:n]}
                 i = s32[3,n - 1] iota(), iota_dimension=1
                 least = s32[] constant(-2147483648)  zero = s32[] constant(0)
                 ROOT best = reduce(x, i, least, zero), dimensions={1}, to_apply=better })"));
  EXPECT_EQ(Count(module, Opcode::kReduce), 2U);
}

Module SortedRows(const std::string& shape, const std::string& slice) {
  return Optimized(Sized(R"(
    less { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = compare(a, b), direction=LT }
    ENTRY main { x = f32[)" +
                         shape + R"(] parameter(0)  sorted = sort(x), dimensions={1}, to_apply=less
                 ROOT y = slice(sorted), slice={)" +
                         slice + "} }"));
}

TEST(Sizes, SortsTakeTheFormThatSuitsTheirBounds) {
  EXPECT_EQ(Count(SortedRows("2,n", "[0:2], [0:n]"), Opcode::kSort), 1U);
  EXPECT_EQ(Count(SortedRows("2,n", "[0:2], [0:n - 1]"), Opcode::kSort), 1U);
  EXPECT_EQ(Count(SortedRows("2,n + 1", "[0:2], [0:2]"), Opcode::kTopK), 1U);
  const Module short_rows = SortedRows("n,3", "[0:n], [0:3]");
  EXPECT_EQ(Count(short_rows, Opcode::kSort) + Count(short_rows, Opcode::kTopK), 0U);
}

TEST(Sizes, ATopKMayTakeAnyNumber) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    x = f32[2,n + 2] parameter(0)  ROOT best = (f32[2,n], s32[2,n]) topk(x), k=n, largest=true
  })"));
  EXPECT_EQ(Count(module, Opcode::kSort), 1U);
}

TEST(Sizes, ABatchNormDividesByTheCurrentBatch) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    x = f32[n + 2,3] parameter(0)  scale = f32[3] parameter(1)  offset = f32[3] parameter(2)
    ROOT y = batch-norm-training(x, scale, offset), epsilon=0.01, feature_index=1
  })"),
                                  /*tolerance_factor=*/4);
  EXPECT_EQ(Count(module, Opcode::kSize), 1U);
}

size_t ScattersOfPooling(const std::string& window) {
  return Count(Optimized(Sized(R"(
    first { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = compare(a, b), direction=GE }
    ENTRY main { x = f32[n] parameter(0)  zero = f32[] constant(0)
                 pooled = reduce-window(x, zero), window={)" +
                               window + R"(}, to_apply=add_f32
                 ROOT y = select-and-scatter(x, pooled, zero), window={)" +
                               window + R"(},
                     select=first, scatter=add_f32 })")),
               Opcode::kScatter);
}

TEST(Sizes, TheGradientOfAPoolingHasWindowsAtAnySize) {
  EXPECT_EQ(ScattersOfPooling("size=3 stride=2"), 0U);
  EXPECT_EQ(ScattersOfPooling("size=(n) pad=1_1"), 1U);
}

TEST(Sizes, BitcastsAndComplexNumbersAreExpanded) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    x = u32[n] parameter(0)  bytes = u8[n,4] bitcast-convert(x)
    halves = u8[n,2] parameter(1)  words = u16[n] bitcast-convert(halves)
    z = c64[n,3] parameter(2)  product = dot(z, z), lhs_contracting_dims={0}, rhs_contracting_dims={0}
    ROOT results = tuple(bytes, words, product)
  })"));
  EXPECT_EQ(Count(module, Opcode::kBitcastConvert), 0U);
  EXPECT_EQ(Count(module, Opcode::kDot), 4U);
}

TEST(Sizes, AScaleStaysInASumThatMayHaveNoTerms) {
  const auto operand = [](const std::string& start) {
    const Module module = Optimized(Sized(R"(ENTRY main {
      all = f32[2,n] parameter(0)  bytes = s8[n,7] parameter(1)  least = f32[] constant(-inf)
      x = slice(all), slice={[0:2], [)" + start +
                                          R"(:n]}
      some = slice(bytes), slice={[)" + start +
                                          R"(:n], [0:7]}
      w = f32[n - )" + start + R"(,7] convert(some)
      scale = reduce(w, least), dimensions={0}, to_apply=maximum_f32
      scales = f32[n - )" + start + R"(,7] broadcast(scale), dimensions={1}
      scaled = multiply(w, scales)
      ROOT y = dot(x, scaled), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    })"));
    return FindAll(module, Opcode::kDot).at(0)->operand(1)->opcode;
  };
  EXPECT_EQ(operand("0"), Opcode::kConvert);
  EXPECT_EQ(operand("1"), Opcode::kMultiply);
}

TEST(Sizes, AOneHotProductIsALookup) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    ids = s32[m] parameter(0)  table = f32[n,3] parameter(1)
    wanted = s32[m,n] broadcast(ids), dimensions={0}  classes = s32[m,n] iota(), iota_dimension=1
    is_hot = compare(wanted, classes), direction=EQ  hot = f32[m,n] convert(is_hot)
    ROOT y = dot(hot, table), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  })",
                                        "n <= 41, m <= 9"));
  EXPECT_EQ(Count(module, Opcode::kDot), 0U);
}

TEST(Sizes, ADilatedConvolutionSkipsWhatNoBlockReaches) {
  const Module module = Optimized(Sized(R"(ENTRY main {
    x = f32[1,2,n + 200] parameter(0)  w = f32[3,2,3] parameter(1)
    ROOT y = convolution(x, w), dim_labels=bf0_oi0->bf0, window={size=3 rhs_dilate=100}
  })"));
  EXPECT_EQ(FindAll(module, Opcode::kConvolution).at(0)->operand(0)->shape.dim(2).ToString(),
            "n + 42");
}

TEST(Sizes, OnlyAResultOfAFixedShapeCanBeSparse) {
  const auto refusal = [](int64_t result) {
    Module module = ParseAndVerify(Sized(R"(ENTRY main {
      x = f32[n] parameter(0)  zero = f32[] constant(0)
      last = slice(x), slice={[n - 1:n]}  fixed = pad(last, zero), padding=2_2
      varying = pad(x, zero), padding=2_2
      ROOT results = tuple(fixed, varying)
    })"));
    SparseResults results = {{result, {}}};
    PassOptions options;
    options.sparse_results = &results;
    Diagnostics warnings;
    const std::string error = llvm::toString(Optimize(module, options, warnings));
    return error.empty() ? Result(module, result).shape.ToString() : error;
  };
  EXPECT_EQ(refusal(0), "f32[1]");
  EXPECT_THAT(refusal(1), HasSubstr("'varying' is f32[n + 4]"));
}

}  // namespace
}  // namespace hlo2cpp
