// The builder, verifier, equality, printer and interpreter, on programs that are built by hand.
#include <gmock/gmock.h>

#include <functional>

#include "compiler/ir/builder.h"
#include "compiler/ir/equality.h"
#include "compiler/ir/interpreter/interpreter.h"
#include "compiler/ir/print.h"
#include "compiler/ir/verifier.h"
#include "compiler/transforms/clean_up.h"
#include "tests/support/built.h"

namespace hlo2cpp::ir {
namespace {

using testing::HasSubstr;
using Storage = Buffer::Storage;
constexpr ElementType kF32 = ElementType::kF32;

// Run, from an f32[9] `x` to an f32[9] `y`.
struct TinyProgram {
  TinyProgram() {
    run.role = Function::Role::kRun;
    run.verb = "Run";
    y->is_written = true;
    program.inputs = {x};
    program.results = {y};
    program.result_shapes = {Shape(kF32, {9})};
  }

  std::string Fault() const { return MessageOf(Verify(program)); }
  llvm::Expected<std::vector<Literal>> RunOnCountingNumbers() const {
    Literal input(Shape(kF32, {9}));
    for (int64_t i = 0; i < 9; ++i) input.SetFloat(i, static_cast<double>(i));
    return Interpret(program, {input});
  }

  Program program;
  Function& run = *program.functions.emplace_back(std::make_unique<Function>());
  Buffer* x = program.Add(Buffer::Of(Storage::kArgument, "x", Shape(kF32, {9})));
  Buffer* y = program.Add(Buffer::Of(Storage::kResult, "y", Shape(kF32, {9})));
  OpBuilder builder{run, run.body};
};

TEST(OpBuilder, SharesValuesButNotLoadsOfWhatIsWritten) {
  TinyProgram s;
  Op* x = s.builder.Load({s.x, {3}});
  EXPECT_EQ(s.builder.Load({s.x, {3}}), x);
  EXPECT_NE(s.builder.Load({s.y, {3}}), s.builder.Load({s.y, {3}}));
  // Adding +0 would change -0.
  EXPECT_EQ(s.builder.Compute(Opcode::kAdd, {s.builder.Number(kF32, -0.0), x}), x);
  EXPECT_NE(s.builder.Compute(Opcode::kAdd, {s.builder.Number(kF32, 0.0), x}), x);

  s.builder.Store({s.y, {0}}, x);
  RemoveDeadOps(s.run.body);
  EXPECT_EQ(CountOps(s.run.body), 2);
}

std::string FaultOf(const std::function<void(TinyProgram&)>& build) {
  TinyProgram s;
  build(s);
  return s.Fault();
}

TEST(Verify, RefusesWhatIsUsedOutsideItsScope) {
  Op* value = nullptr;
  Index index;
  Buffer* local = nullptr;
  const auto loop = [&](TinyProgram& s) {
    local = s.program.Add(Buffer::Of(Storage::kStack, "local", Shape(kF32, {9})));
    s.builder.For({0, 9}, [&](const Index& i) {
      s.builder.Add({Allocate{local}});
      value = s.builder.Load({s.x, {index = i}});
    });
  };
  EXPECT_EQ(FaultOf(loop), "");
  EXPECT_THAT(FaultOf([&](TinyProgram& s) {
                loop(s);
                s.builder.Store({s.y, {0}}, value);
              }),
              HasSubstr("in Run '', op 4 uses a value out of scope"));
  EXPECT_THAT(FaultOf([&](TinyProgram& s) {
                loop(s);
                s.builder.Load({s.x, {index}});
              }),
              HasSubstr("index variable out of scope"));
  EXPECT_THAT(FaultOf([&](TinyProgram& s) {
                loop(s);
                s.builder.Load({local, {0}});
              }),
              HasSubstr("buffer out of scope"));
}

TEST(Verify, RefusesWrongTypesRanksAndWrites) {
  EXPECT_THAT(FaultOf([](TinyProgram& s) {
                s.builder.Store({s.y, {0}}, s.builder.Constant(ElementType::kS32, 1));
              }),
              HasSubstr("wrong operands"));
  EXPECT_THAT(FaultOf([](TinyProgram& s) {
                s.builder.Store({s.x, {0}}, s.builder.Number(kF32, 1));
              }),
              HasSubstr("wrong operands"));
  EXPECT_THAT(FaultOf([](TinyProgram& s) {
                s.builder.Load({s.x, {0}})->Get<Load>().access.position = {};
              }),
              HasSubstr("wrong rank"));
  EXPECT_THAT(FaultOf([](TinyProgram& s) {
                s.builder.Add({Load{{s.x, {0}}, /*stride=*/1}, kF32, {}, Lanes{8}});
              }),
              HasSubstr("outside a vector loop"));
  EXPECT_THAT(FaultOf([](TinyProgram& s) {
                s.builder.ParallelFor(2, {}, [&](const Index&, const Index&) {
                  s.builder.ParallelFor(2, {}, [](const Index&, const Index&) {});
                });
              }),
              HasSubstr("uses threads within a task"));
}

// Reverses the first x[5] elements, by way of a buffer of that extent.
void BuildReversal(TinyProgram& s) {
  OpBuilder& b = s.builder;
  const Index n =
      b.Bind(b.Compute(Opcode::kConvert, ElementType::kS32, {b.Load({s.x, {5}})}), {1, 9}, "n");
  Buffer* part = s.program.Add({Storage::kStack, "part", kF32, {n}});
  part->is_written = true;
  b.Add({Allocate{part}});
  b.For({0, n}, [&](const Index& i) { b.Store({part, {i}}, b.Load({s.x, {n - 1 - i}})); });
  b.Add({Copy{{s.x, {0}}, {s.y, {0}}, 9}});
  b.Add({Copy{{part, {0}}, {s.y, {0}}, n}});
}

TEST(Extents, MayBeExpressionsWhoseBoundsSizeTheMemory) {
  TinyProgram s;
  BuildReversal(s);
  EXPECT_EQ(s.Fault(), "");
  EXPECT_EQ(s.program.buffers.back().byte_count(), 36);
  EXPECT_EQ(Print(s.run), R"(function Run()
  %0 = f32 load @x[5]
  %1 = s32 convert %0
  %2 = s32 bind i0 1..9 %1
  allocate @part: f32[i0] on stack
  for i1 in [0, i0) parallel
    %3 = f32 load @x[i0 - i1 - 1]
    store @part[i1] %3
  copy 9 from @x[0] to @y[0]
  copy i0 from @part[0] to @y[0]
)");
  const Literal result = llvm::cantFail(s.RunOnCountingNumbers())[0];
  std::vector<double> values(9);
  for (int64_t i = 0; i < 9; ++i) values[i] = result.GetFloat(i);
  EXPECT_THAT(values, testing::ElementsAre(4, 3, 2, 1, 0, 5, 6, 7, 8));
}

TEST(Interpret, FailsAtAnAccessOutsideABuffer) {
  TinyProgram s;
  s.builder.For({0, 9}, [&](const Index& i) {
    s.builder.Store({s.y, {i}}, s.builder.Load({s.x, {i + 1}}));
  });
  EXPECT_THAT(MessageOf(s.RunOnCountingNumbers().takeError()), HasSubstr("'x'"));
}

size_t KernelCount(const std::string& second) {
  const Built built(R"(ENTRY main {
    a = f32[6,70] parameter(0)
    b = f32[420] parameter(1)
    ra = negate(a)
    rb = )" + second +
                    " ROOT r = tuple(ra, rb) }");
  return built.program.functions.size() - 1;
}

TEST(Equality, KernelsThatDifferOnlyInNamesAndShapesAreOneFunction) {
  EXPECT_EQ(KernelCount("negate(b)"), 1U);
  EXPECT_EQ(KernelCount("abs(b)"), 2U);
}

TEST(Equality, EveryFieldCountsButTheNumbersOfVariables) {
  const auto kernel = [](Program& program, VariableId first_variable, int64_t end, double value) {
    Function function;
    function.next_variable = first_variable;
    function.parameters = {program.Add(Buffer::Of(Storage::kParameter, "y", Shape(kF32, {9})))};
    OpBuilder b(function, function.body);
    b.For({0, end}, [&](const Index& i) {
      b.Store({function.parameters[0], {i}}, b.Number(kF32, value));
    });
    return function;
  };
  Program program;
  const Function original = kernel(program, 0, 9, 0.0);
  EXPECT_TRUE(AreEqual(original, kernel(program, 7, 9, 0.0)));
  EXPECT_EQ(StructuralHash(original), StructuralHash(kernel(program, 7, 9, 0.0)));
  EXPECT_FALSE(AreEqual(original, kernel(program, 0, 8, 0.0)));
  EXPECT_FALSE(AreEqual(original, kernel(program, 0, 9, -0.0)));
}

}  // namespace
}  // namespace hlo2cpp::ir
