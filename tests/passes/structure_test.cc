// Inlining, flattening, dead code and the passes on loops.
#include <string>

#include "compiler/passes/analysis/core_form.h"
#include "compiler/passes/analysis/counted_loop.h"
#include "compiler/passes/optimize/common_subexpressions.h"
#include "llvm/Support/FormatVariadic.h"
#include "tests/passes/pass_test_util.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> Names(llvm::ArrayRef<Instruction*> instructions) {
  std::vector<std::string> names;
  for (const Instruction* instruction : instructions) names.push_back(instruction->name());
  return names;
}

// Each level has the one below as both branches of a conditional.
std::string NestedConditionals(int levels) {
  std::string hlo = "level0 { x = f32[3] parameter(0) ROOT y = f32[3] cosine(x) }";
  for (int i = 0; i < levels; ++i) {
    hlo += llvm::formatv(R"(
      level{1} {{
        x = f32[3] parameter(0)
        head = f32[1] slice(x), slice={{[0:1]}
        first = f32[] reshape(head)
        zero = f32[] constant(0)
        low = pred[] compare(first, zero), direction=LT
        y = f32[3] tanh(x)
        ROOT z = f32[3] conditional(low, x, y), true_computation=level{0}, false_computation=level{0}
      })",
                         i, i + 1);
  }
  return hlo;
}

TEST(MergeConcatenates, SplicesOnlyWhatNothingElseNeeds) {
  const Module module = Optimized(R"(main {
    a = f32[50,3] parameter(0)
    b = f32[70,3] parameter(1)
    shared = f32[120,3] concatenate(b, a), dimensions={0}
    left = f32[120,3] concatenate(a, b), dimensions={0}
    longer = f32[240,3] concatenate(left, shared), dimensions={0}
    whole = f32[310,3] concatenate(b, longer), dimensions={0}
    ROOT both = tuple(whole, shared)
  })");
  EXPECT_THAT(Names(module.entry->root->operand(0)->operands),
              ElementsAre("b", "a", "b", "shared"));
}

TEST(InlineCalls, SharedBranchesAreCopiedWhileThatIsCheap) {
  const Module module = Optimized(NestedConditionals(3));
  EXPECT_EQ(Count(module, Opcode::kCall), 0);
  EXPECT_EQ(Count(module, Opcode::kConditional), 7);
}

TEST(InlineCalls, FunctionsRemainWhereCopiesWouldDouble) {
  const Module module = Optimized(NestedConditionals(70));
  EXPECT_GT(Count(module, Opcode::kCall), 0);
  EXPECT_LT(Count(module, Opcode::kConditional), 4 * 70);
}

TEST(InlineCalls, BitcastSeesTheLayoutOfItsParameter) {
  const Module module = Optimized(R"(
    f { p = f32[3,5]{0,1} parameter(0) ROOT b = f32[15] bitcast(p) }
    ENTRY main { x = f32[3,5]{1,0} parameter(0) ROOT y = f32[15] call(x), to_apply=f })");
  EXPECT_EQ(Count(module, Opcode::kTranspose), 1);
}

TEST(ConditionalsToSelects, ReducerHasNoControlFlow) {
  const Module module = Optimized(R"(
    same { ROOT p = s32[] parameter(0) }
    larger {
      a = s32[] parameter(0)
      b = s32[] parameter(1)
      more = pred[] compare(a, b), direction=GT
      ROOT c = s32[] conditional(more, a, b), true_computation=same, false_computation=same
    }
    ENTRY main {
      x = s32[5,7] parameter(0)
      init = s32[] constant(-100)
      ROOT y = s32[5] reduce(x, init), dimensions={1}, to_apply=larger
    })");
  EXPECT_EQ(Count(module, Opcode::kConditional), 0);
}

TEST(Optimize, ReducerWithAnArrayIsRefused) {
  Module module = ParseAndVerify(R"(
    product {
      a = f32[] parameter(0)
      b = f32[] parameter(1)
      as = f32[3] broadcast(a), dimensions={}
      bs = f32[3] broadcast(b), dimensions={}
      ROOT c = f32[] dot(as, bs), lhs_contracting_dims={0}, rhs_contracting_dims={0}
    }
    ENTRY main {
      x = f32[7] parameter(0)
      init = f32[] constant(1)
      ROOT y = f32[] reduce(x, init), dimensions={0}, to_apply=product
    })");
  Diagnostics warnings;
  EXPECT_THAT(llvm::toString(Optimize(module, {}, warnings)), HasSubstr("'product'"));
}

TEST(CheckCoreForm, ReportsAnOpThatShouldBeGone) {
  const Module module = ParseAndVerify(
      "ENTRY main { x = f32[3] parameter(0) y = f32[3] copy(x) ROOT t = (f32[3]) tuple(y) }");
  EXPECT_THAT(llvm::toString(CheckCoreForm(module)), HasSubstr("copy 'y'"));
}

TEST(FlattenTuples, LeavesAreNamedAfterTheirParameter) {
  const Module module = Optimized(R"(ENTRY main {
    state.1 = (f32[3], (token[], s32[5], ()), pred[]) parameter(0)
    inner = (token[], s32[5], ()) get-tuple-element(state.1), index=1
    held = (token[], s32[5], ()) opt-barrier(inner)
    x = f32[3] get-tuple-element(state.1), index=0
    ROOT out = ((token[], s32[5], ()), f32[3]) tuple(held, x)
  })");
  EXPECT_THAT(Names(module.entry->parameters), ElementsAre("state_0", "state_1", "state_2"));
  EXPECT_THAT(Names(module.entry->root->operands), ElementsAre("state_1", "state_0"));
}

// As a dump has them.
TEST(FlattenTuples, ConditionalsMayBeFlatAlready) {
  const Module module = Optimized(R"(
    sum { a = s32[] parameter(0)  b = s32[] parameter(1)  c = add(a, b)  ROOT t = tuple(c) }
    second { a = s32[] parameter(0)  b = s32[] parameter(1)  ROOT t = tuple(b) }
    either { a = s32[] parameter(0)  b = s32[] parameter(1)  p = compare(a, b), direction=LT
             t = conditional(p, a, b), true_computation=sum, false_computation=second, flat=true
             ROOT c = get-tuple-element(t), index=0 }
    ENTRY main {
      x = s32[7] parameter(0)  v = s32[] parameter(1)
      y = reduce(x, v), dimensions={0}, to_apply=either
      ROOT z = call(v, y), to_apply=either
    })");
  EXPECT_EQ(Count(module, Opcode::kConditional), 1);
}

TEST(RemoveEmptyArrays, NothingReadsAnEmptyArray) {
  Optimized(R"(
    add { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = f32[] add(a, b) }
    ENTRY main {
      none = f32[3,0] parameter(0)
      x = f32[3,5] parameter(1)
      v = f32[] parameter(2)
      nowhere = s32[2,0] parameter(3)
      joined = f32[3,5] concatenate(none, x), dimensions={1}
      padded = f32[3,2] pad(none, v), padding=0_0x1_1
      sum = f32[3] reduce(none, v), dimensions={1}, to_apply=add
      product = f32[3,3] dot(none, none), lhs_contracting_dims={1}, rhs_contracting_dims={1}
      rows = f32[2,5] gather(x, nowhere), offset_dims={1}, collapsed_slice_dims={0},
          start_index_map={}, index_vector_dim=1, slice_sizes={1,5}
      added = f32[3,5] scatter(x, nowhere, rows), update_window_dims={1}, inserted_window_dims={0},
          scatter_dims_to_operand_dims={}, index_vector_dim=1, to_apply=add
      negated = f32[3,0] negate(none)
      ROOT out = tuple(joined, padded, sum, product, added, negated)
    })");
}

TEST(RemoveEmptyArrays, AnOpWithSeveralEmptyResultsIsDropped) {
  const Module module = Optimized(R"(
    both { a = f32[] parameter(0)  b = f32[] parameter(1)  c = f32[] parameter(2)
           d = f32[] parameter(3)  e = add(a, c)  f = maximum(b, d)  ROOT t = tuple(e, f) }
    less { a = f32[] parameter(0)  b = f32[] parameter(1)  c = f32[] parameter(2)
           d = f32[] parameter(3)  ROOT r = compare(a, b), direction=LT }
    ENTRY main {
      none = f32[0,5] parameter(0)  v = f32[] parameter(1)  x = f32[3,5] parameter(2)
      reduced = reduce(none, none, v, v), dimensions={1}, to_apply=both
      sorted = sort(none, none), dimensions={1}, to_apply=less
      best = (f32[3,0], s32[3,0]) topk(x), k=0, largest=true
      ROOT out = tuple(reduced, sorted, best)
    })");
  for (const Instruction* result : module.entry->root->operands)
    EXPECT_EQ(result->opcode, Opcode::kConstant) << result->name();
}

TEST(RemoveDeadState, ConditionalLosesWhatNobodyReads) {
  const Module module = Optimized(R"(
    first {
      p = (f32[3], f32[5]) parameter(0)
      a = f32[3] get-tuple-element(p), index=0
      b = f32[5] get-tuple-element(p), index=1
      c = f32[5] tanh(b)
      d = f32[3] negate(a)
      ROOT t = (f32[5], f32[3]) tuple(c, d)
    }
    second {
      a = f32[3] parameter(0)
      c = f32[5] iota(), iota_dimension=0
      d = f32[3] abs(a)
      ROOT t = (f32[5], f32[3]) tuple(c, d)
    }
    ENTRY main {
      i = s32[] parameter(0)
      a = f32[3] parameter(1)
      b = f32[5] parameter(2)
      both = (f32[3], f32[5]) tuple(a, b)
      t = (f32[5], f32[3]) conditional(i, both, a), branch_computations={first, second}
      ROOT y = f32[3] get-tuple-element(t), index=1
    })");
  EXPECT_THAT(Names(FindAll(module, Opcode::kConditional).at(0)->operands), ElementsAre("i", "a"));
  EXPECT_EQ(Count(module, Opcode::kTanh), 0);
}

TEST(MergeCommonSubexpressions, EqualCalleesCountAsEqual) {
  const Module module = Optimized(R"(
    plus { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = f32[] add(a, b) }
    sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = f32[] add(b, a) }
    most { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = f32[] maximum(a, b) }
    ENTRY main {
      x = f32[7] parameter(0)
      zero = f32[] constant(0)
      p = f32[] reduce(x, zero), dimensions={0}, to_apply=plus
      q = f32[] reduce(x, zero), dimensions={0}, to_apply=sum
      r = f32[] reduce(x, zero), dimensions={0}, to_apply=most
      ROOT out = tuple(p, q, r)
    })");
  EXPECT_EQ(Count(module, Opcode::kReduce), 2);
}

TEST(MergeCommonSubexpressions, CallsWithSideEffectsStayApart) {
  Module module = ParseAndVerify(R"(
    draw { ROOT r = u32[3] custom-call(), custom_call_target="f", custom_call_has_side_effect=true }
    ENTRY main {
      a = u32[3] call(), to_apply=draw
      b = u32[3] call(), to_apply=draw
      ROOT out = tuple(a, b)
    })");
  EXPECT_FALSE(MergeCommonSubexpressions(module));
}

struct Counter {
  std::string type = "s32";
  int start = 0;
  std::string direction = "LT";
  int limit = 41;
  int step = 1;
};

// A loop over (i, x, w, twos, junk) that returns x. `body` makes `next` from the first four.
std::string Loop(const Counter& counter, llvm::StringRef body = "next = f32[67] cosine(x)") {
  const std::string state = "(" + counter.type + "[], f32[67], f32[67], f32[67], f32[67])";
  return llvm::formatv(R"(
    test {{
      s = {0} parameter(0)
      i = get-tuple-element(s), index=0
      limit = {1}[] constant({4})
      ROOT go = pred[] compare(i, limit), direction={3}
    }
    body {{
      s = {0} parameter(0)
      i = get-tuple-element(s), index=0
      x = get-tuple-element(s), index=1
      get-tuple-element.5 = get-tuple-element(s), index=2
      w = copy(get-tuple-element.5)
      twos = get-tuple-element(s), index=3
      junk = get-tuple-element(s), index=4
      more_junk = f32[67] sine(junk)
      step = {1}[] constant({5})
      next_i = {1}[] add(i, step)
      {6}
      ROOT t = tuple(next_i, next, w, twos, more_junk)
    }
    ENTRY main {{
      x = f32[67] parameter(0)
      weights = f32[67] parameter(1)
      start = {1}[] constant({2})
      two = f32[] constant(2)
      twos = f32[67] broadcast(two), dimensions={{}
      s = tuple(start, x, weights, twos, x)
      loop = {0} while(s), condition=test, body=body
      ROOT y = get-tuple-element(loop), index=1
    })",
                       state, counter.type, counter.start, counter.direction, counter.limit,
                       counter.step, body);
}

const Instruction& TheLoop(const Module& module) { return *FindAll(module, Opcode::kWhile).at(0); }

bool BodyHas(const Module& module, Opcode opcode) {
  return llvm::any_of(TheLoop(module).callees[1]->instructions,
                      [&](const auto& op) { return op->Is(opcode); });
}

TEST(CountedLoop, CountsTripsInEitherDirection) {
  const auto trips = [](const Counter& counter) {
    const auto counted = AsCountedLoop(TheLoop(Optimized(Loop(counter))));
    return counted ? counted->trip_count : -1;
  };
  EXPECT_EQ(trips({"s32", 3, "LT", 104, 3}), 34);
  EXPECT_EQ(trips({"s32", 3, "LE", 105, 3}), 35);
  EXPECT_EQ(trips({"s64", 40, "GE", -1, -1}), 42);
  EXPECT_EQ(trips({"u8", 99, "GT", 9, 254}), 45);
  EXPECT_EQ(trips({"s32", 0, "NE", 70, 2}), 35);
  EXPECT_EQ(trips({"u8", 250, "NE", 7, 1}), -1);  // These two wrap.
  EXPECT_EQ(trips({"s8", 0, "LT", 120, 50}), -1);
}

TEST(Loops, StateIsOnlyWhatIsNeededAndHasItsValuesNames) {
  const Module module =
      Optimized(Loop({}, "y = f32[67] divide(x, twos) next = f32[67] maximum(y, w)"));
  EXPECT_THAT(Names(TheLoop(module).callees[1]->parameters), ElementsAre("i", "x", "weights"));
  EXPECT_FALSE(BodyHas(module, Opcode::kDivide));
}

TEST(Loops, RealWorkIsHoistedAndViewsAreNot) {
  const Module module = Optimized(Loop({}, R"(
    e = f32[67] exponential(w)
    r = f32[67] reverse(e), dimensions={0}
    next = f32[67] add(x, r))"));
  EXPECT_FALSE(BodyHas(module, Opcode::kExp));
  EXPECT_TRUE(BodyHas(module, Opcode::kReverse));
}

TEST(Loops, ComparisonsThatTheCounterDecidesAreFolded) {
  constexpr llvm::StringLiteral kBody = R"(
    zero = s32[] constant(0)
    size = s32[] constant(67)
    negative = pred[] compare(i, zero), direction=LT
    wrapped = s32[] add(i, size)
    place = s32[] select(negative, wrapped, i)
    element = f32[1] dynamic-slice(w, place), dynamic_slice_sizes={1}
    next = f32[67] dynamic-update-slice(x, element, place))";
  EXPECT_FALSE(BodyHas(Optimized(Loop({}, kBody)), Opcode::kSelect));
  EXPECT_TRUE(BodyHas(Optimized(Loop({"s32", -1}, kBody)), Opcode::kSelect));
}

TEST(Loops, ShortOnesBecomeStraightCode) {
  for (const int trips : {0, 1, 5}) {
    const Module module = Optimized(Loop({"s32", 0, "LT", trips}));
    EXPECT_EQ(Count(module, Opcode::kWhile), 0);
    EXPECT_EQ(Count(module, Opcode::kCos), trips);
  }
}

TEST(Loops, ShortOneThatMovesLargeArraysStays) {
  const Module module =
      Optimized(Loop({"s32", 0, "LT", 3}, "next = f32[67] reverse(x), dimensions={0}"));
  EXPECT_EQ(Count(module, Opcode::kWhile), 1);
}

}  // namespace
}  // namespace hlo2cpp
