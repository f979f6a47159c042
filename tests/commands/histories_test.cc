// Random sliding histories, step after step, against the interpreter.
#include <gmock/gmock.h>

#include <deque>
#include <random>
#include <string>
#include <vector>

#include "compiler/commands/running/loaded_model.h"
#include "compiler/eval/evaluator.h"
#include "compiler/hlo/graph/random_literal.h"
#include "llvm/Support/FormatVariadic.h"

namespace hlo2cpp {
namespace {

using llvm::formatv;
using std::to_string;

// A history of three rows, which lie along dimension `1 - dim`.
struct History {
  History(int number, std::mt19937_64& random)
      : name("h" + to_string(number)),
        form(number % 3),
        appends(number / 3 % 2 == 0),
        dim(static_cast<int>(random() % 2)),
        step(std::vector<int>{1, 2, 7, 19}[random() % 4]),
        length(150 + static_cast<int>(random() % 40)) {}

  std::string Of(int count) const { return formatv(dim == 0 ? "s32[{0},3]" : "s32[3,{0}]", count); }
  std::string Slice(const std::string& array, int begin, int end) const {
    return formatv(dim == 0 ? "slice({0}), slice={{[{1}:{2}], [0:3]}\n"
                            : "slice({0}), slice={{[0:3], [{1}:{2}]}\n",
                   array, begin, end);
  }
  std::string Join(const std::string& old, const std::string& fresh) const {
    return formatv("concatenate({0}, {1}), dimensions={{{2}}\n", appends ? old : fresh,
                   appends ? fresh : old, dim);
  }
  std::string Parameter() const { return name + ".1 = " + Of(length) + " parameter(0)\n"; }

  // The new block has feedback from the oldest, and the results read both the old and the new.
  std::string Step(int count) const {
    const std::string old = name + ".1";
    const int oldest = appends ? 0 : length - count, kept = appends ? count : 0;
    std::string text = Parameter() + "x = " + Of(count) + " parameter(1)\n" +
                       formatv("w = s32[{0},37] parameter(2)\n", length).str() +
                       "oldest = " + Slice(old, oldest, oldest + count) +
                       "block = xor(x, oldest)\n" +
                       "rest = " + Slice(old, kept, kept + length - count);
    if (form == 0) {
      text += "all = " + Join(old, "block") + name + " = " + Slice("all", kept, kept + length);
    } else if (form == 1) {
      text += name + " = " + Join("rest", "block");
    } else {
      text += "rolled = " + Join("rest", "oldest") +
              formatv(
                  "zero = s32[] constant(0) at = s32[] constant({0})\n"
                  "{1} = dynamic-update-slice(rolled, block, {2})\n",
                  appends ? length - count : 0, name, dim == 0 ? "at, zero" : "zero, at")
                  .str();
    }
    return text + "tap = " + Slice(old, 40, 40 + count) + "late = " + Slice(name, 90, 90 + count) +
           formatv(
               "y = add(tap, late)\n"
               "z = dot({0}, w), lhs_contracting_dims={{{1}}, rhs_contracting_dims={{0}\n"
               "ROOT r = tuple({0}, y, z)",
               name, dim)
               .str();
  }
  std::string Read() const { return Parameter() + "ROOT y = negate(" + name + ".1)"; }
  std::string Write() const {
    return "x = " + Of(length) + " parameter(0)\nROOT " + name + " = not(x)";
  }

  std::string name;
  int form;
  bool appends;
  int dim;
  int step;
  int length;
};

class Histories : public testing::Test {
 protected:
  static constexpr int kCount = 6, kFunctionsOfEach = 4;

  // Each has a function that slides by its step, one by a longer step, a reader and a writer.
  Library Link() {
    std::vector<Compilation> functions;
    CompileLog log;
    options_.state.names = {"h*"};
    for (int i = 0; i < kCount; ++i) {
      const History h(i, random_);
      for (const std::string& body : {h.Step(h.step), h.Step(h.step + 9), h.Read(), h.Write()}) {
        texts_.push_back("HloModule m\nENTRY main {\n" + body + "\n}\n");
        functions.push_back(llvm::cantFail(
            Compilation::Start(texts_.back(), options_, log, "f" + to_string(functions.size()))));
      }
    }
    Library library = llvm::cantFail(Library::Link(std::move(functions)));
    for (Compilation& function : library.functions())
      llvm::cantFail(function.Optimize(log.warnings));
    return library;
  }

  std::mt19937_64 random_{17};

 private:
  CompileOptions options_;
  std::deque<std::string> texts_;
};

TEST_F(Histories, AStepMovesNoMoreThanItsBlock) {
  Library library = Link();
  const ir::Program program = library.BuildProgram();
  EXPECT_EQ(program.rings.size(), kCount);
  for (const ir::KernelRecord& kernel : program.kernels) {
    if (kernel.function % kFunctionsOfEach != 0) continue;
    // The two writes of the block are in place. Nothing else makes an array like the history.
    const bool is_update = llvm::any_of(
        kernel.ops, [](const Instruction* op) { return op->Is(Opcode::kDynamicUpdateSlice); });
    const int64_t history_bytes =
        library.interface().states[kernel.function / kFunctionsOfEach].shape.byte_count().value();
    for (const auto& [value, buffer] : kernel.outputs)
      EXPECT_TRUE(is_update || value.byte_count() < history_bytes) << kernel.names;
    EXPECT_TRUE(kernel.kind != "copy" || kernel.bytes < static_cast<double>(history_bytes))
        << kernel.names;
  }
}

TEST_F(Histories, MatchTheInterpreterOverManyTurnsOfTheirRings) {
  Library library = Link();
  const Library original = library.Restart();
  const std::vector<ModelInputs> no_weights(library.functions().size());
  LoadedModel model =
      llvm::cantFail(LoadedModel::Build(library, library.BuildProgram(), no_weights, 1));
  for (int history = 0; history < kCount; ++history) {
    Literal state(library.interface().states[history].shape);
    for (int call = 0; call < 600; ++call) {
      // The others rewind the ring, so they come only after a long run of steps.
      const size_t function =
          history * kFunctionsOfEach + (call < 420 ? 0 : random_() % kFunctionsOfEach);
      const Module& module = original.functions()[function].module();
      const StateUse use = library.StateOf(function).front();
      ModelInputs inputs;
      for (const Shape& shape : ArgumentShapes(module))
        inputs.values.push_back(RandomLiteral(shape, random_));
      const bool is_written = use.argument && call > 420 && call % 7 == 0;
      if (use.argument && !is_written) inputs.values[*use.argument] = state;
      const std::vector<Literal> expected = llvm::cantFail(Evaluate(module, inputs.values));
      ASSERT_TRUE(llvm::cantFail(model.Call(function, inputs,
                                            [&](int64_t) { return is_written; })) == expected)
          << "call " << call << " of function " << function;
      state = use.result ? expected[*use.result] : inputs.values[*use.argument];
    }
  }
}

}  // namespace
}  // namespace hlo2cpp
