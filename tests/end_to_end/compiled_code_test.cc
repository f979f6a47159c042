// Compiled code against values worked out elsewhere, and against the interpreter.
#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <vector>

#include "compiler/hlo/graph/sizes.h"
#include "compiler/hlo/text/printer.h"
#include "compiler/host/files.h"
#include "compiler/schedule/print.h"
#include "llvm/ADT/StringExtras.h"
#include "tests/batch/batch.h"
#include "tests/support/built.h"
#include "tests/support/literals.h"

namespace hlo2cpp {
namespace {

// Two vectors of any target and a partial one, and too many to become scalars.
constexpr int64_t kVectorisedSize = 37;

Literal Cycled(const Literal& literal, int64_t size) {
  Literal cycled(literal.shape().WithDims({size}));
  for (int64_t i = 0; i < size; ++i) cycled.CopyElement(i, literal, i % literal.size());
  return cycled;
}

// The same case with its values repeated, if it is elementwise.
std::optional<OpCase> Lengthened(OpCase test) {
  const Module module = ParseAndVerify(test.hlo);
  std::vector<Shape> results;
  for (const auto& op : module.entry->instructions) {
    if (op.get() == module.entry->root) continue;
    const bool keeps_positions =
        IsElementwise(op->opcode) || op->Is(Opcode::kParameter) || op->Is(Opcode::kBitcastConvert);
    if (!keeps_positions || op->shape.rank() != 1 || op->shape.dim(0) == 0) return std::nullopt;
    op->shape = op->shape.WithDims({Max(op->shape.dim(0), kVectorisedSize)});
  }
  for (Literal& literal : llvm::concat<Literal>(test.arguments, test.results)) {
    literal = Cycled(literal, std::max(literal.size(), kVectorisedSize));
  }
  for (const Literal& result : test.results) results.push_back(result.shape());
  module.entry->root->shape = Shape::Tuple(results);
  test.hlo = Print(module);
  return test;
}

// A module may ask for a smaller machine, with `// shrunk by 64`.
int64_t ShrinkageOf(llvm::StringRef hlo) {
  int64_t factor = 1;
  llvm::StringRef rest = hlo.split("// shrunk by ").second;
  return rest.consumeInteger(10, factor) ? 1 : factor;
}

OpCase Interpreted(const std::string& name, const std::string& hlo,
                   const SizeValues& sizes = SizeValues()) {
  const Module module = AtSizes(ParseAndVerify(hlo), sizes);
  const std::vector<Literal> arguments = RandomArguments(module, hlo.size());
  return {name, hlo, arguments, llvm::cantFail(Evaluate(module, arguments)), 1, ShrinkageOf(hlo),
          sizes};
}

// The modules of a file in modules/, each after its own `HloModule` line. One whose next line is
// `// for $T in f32 s8` stands for a module for each of those types.
std::vector<std::pair<std::string, std::string>> ReadModules(const std::string& file) {
  const auto text =
      llvm::cantFail(ReadFile(HLO2CPP_SOURCE_DIR "/tests/end_to_end/modules/" + file));
  std::vector<std::pair<std::string, std::string>> modules;
  for (llvm::StringRef module : llvm::drop_begin(llvm::split(text->getBuffer(), "\nHloModule "))) {
    const auto [header, body] = module.split('\n');
    llvm::StringRef types = body.split('\n').first;
    if (!types.consume_front("// for $T in ")) types = "";
    llvm::SmallVector<llvm::StringRef> names;
    types.split(names, ' ');
    for (llvm::StringRef type : names) {
      const std::string typed = llvm::join(llvm::split(body, "$T"), type);
      modules.emplace_back(header.split(',').first.str() + type.upper(),
                           "HloModule " + header.str() + "\n" + ReducersFor(typed) + typed);
    }
  }
  return modules;
}

void ExpectInterpretersResults(const std::vector<std::string>& files, Build build) {
  std::vector<OpCase> cases;
  for (const std::string& file : files) {
    for (const auto& [name, hlo] : ReadModules(file)) {
      cases.push_back(Interpreted(name, hlo));
    }
  }
  ExpectCompiledResults(cases, build);
}

TEST(CompiledCode, GivesTheResultsOfEveryOpCase) {
  ExpectCompiledResults(AllOpCases(), Build::kNative);
}

TEST(CompiledCode, GivesTheResultsOfElementwiseOpCasesInVectorsOnEveryTarget) {
  std::vector<OpCase> cases;
  for (const OpCase& test : AllOpCases()) {
    if (std::optional<OpCase> lengthened = Lengthened(test)) cases.push_back(*lengthened);
  }
  ExpectCompiledResults(cases, Build::kPortable);
}

TEST(CompiledCode, MatchesTheInterpreterOnEveryKindOfSchedule) {
  ExpectInterpretersResults({"placement.hlo", "products.hlo", "updates.hlo"}, Build::kNative);
}

TEST(CompiledCode, MatchesTheInterpreterOnEveryKindOfLoopOnEveryTarget) {
  ExpectInterpretersResults({"accesses.hlo", "lanes.hlo", "reductions.hlo", "tiles.hlo"},
                            Build::kPortable);
}

TEST(CompiledCode, MatchesTheInterpreterAtSizesUpToTheBounds) {
  const Dims values = {1, 1, 2, 17, 1, 8, 3, 34, 9, 1, 1000, 1000, 6, 1000, 4};
  std::vector<OpCase> cases;
  for (const auto& [name, hlo] : ReadModules("sizes.hlo")) {
    const std::vector<Extent> variables = ParseAndVerify(hlo).sizes;
    for (size_t first = 0; first < values.size(); ++first) {
      SizeValues sizes;
      for (const Extent variable : variables) {
        const int64_t value = values[(first + sizes.size()) % values.size()];
        sizes[variable.variable_name()] = std::min(value, variable.max());
      }
      cases.push_back(Interpreted(name + std::to_string(first), hlo, sizes));
    }
  }
  ExpectCompiledResults(cases, Build::kNative);
}

// Blocks that the mask hides are skipped, which must lose no NaN and invent none.
TEST(CompiledCode, AttentionKeepsWhatIsNotFinite) {
  const auto modules = ReadModules("tiles.hlo");
  const auto attention =
      llvm::find_if(modules, [](const auto& each) { return each.first == "CausalAttentionF32"; });
  const Module module = ParseAndVerify(attention->second);
  std::vector<OpCase> cases;
  for (size_t argument = 0; argument < 3; ++argument) {
    for (const double special : {NAN, INFINITY, -INFINITY}) {
      OpCase& test =
          cases.emplace_back(Interpreted("Case" + std::to_string(cases.size()), attention->second));
      Literal& array = test.arguments[argument];
      // A key or value that no query sees, and one that some do.
      for (const int64_t place : {array.size() / 2 - 3, array.size() * 5 / 8})
        array.SetFloat(place, special);
      test.results = llvm::cantFail(Evaluate(module, test.arguments));
    }
  }
  ExpectCompiledResults(cases, Build::kNative);
}

TEST(CompiledCode, LongSumsStayExact) {
  const auto sum_of_ones = [](const std::string& name, const std::string& sizes, const Shape& shape,
                              double count) {
    const std::string entry = "ENTRY main { one = f32[] parameter(0) ones = f32[" + sizes +
                              R"(] broadcast(one), dimensions={}
      zero = f32[] constant(0)
      ROOT sum = reduce(ones, zero), dimensions={0}, to_apply=add_f32 })";
    Literal sums(shape);
    for (int64_t i = 0; i < sums.size(); ++i) sums.SetFloat(i, count);
    return OpCase{name,
                  "HloModule m\n" + ReducersFor(entry) + entry,
                  {Literal::Scalar(shape.type(), 1)},
                  {sums}};
  };
  ExpectCompiledResults(
      {sum_of_ones("Row", "1073741824", Shape(ElementType::kF32), 0x1p30),
       sum_of_ones("Columns", "33554432,16", Shape(ElementType::kF32, {16}), 0x1p25)},
      Build::kNative);
}

TEST(CompiledCode, MatchesTheInterpreterOnEveryKindOfRoutineOnEveryTarget) {
  ExpectInterpretersResults({"routines.hlo"}, Build::kPortable);
}

TEST(CompiledCode, MatchesTheInterpreterOnEveryKindOfLayerOnEveryTarget) {
  ExpectInterpretersResults({"networks.hlo"}, Build::kPortable);
}

// Only a sample: tests/platforms has all of the tests above on a microcontroller.
TEST(FreestandingCode, MatchesTheInterpreterOnEveryKindOfLayer) {
  ExpectInterpretersResults({"networks.hlo"}, Build::kFreestanding);
}

// Otherwise a change of some limit could leave a mechanism untested.
TEST(WrittenModules, ReachEveryMechanism) {
  std::string all;
  for (const char* file : {"accesses.hlo", "lanes.hlo", "networks.hlo", "placement.hlo",
                           "products.hlo", "reductions.hlo", "tiles.hlo", "updates.hlo"}) {
    for (const auto& [name, hlo] : ReadModules(file)) {
      const Built built(ParseAndOptimize(hlo), Machine().ShrunkBy(ShrinkageOf(hlo)));
      all += Print(built.module, built.schedule) + built.ir() + built.code().functions;
    }
  }
  constexpr llvm::StringLiteral kSigns =
      " map [| unrolled [| update [| scatter [| scan [| dot [| convolution [| sort [| tiles [|"
      " while [| conditional [| call [| copy | on stack| in arena| in worker| partial| vectors=|"
      "prologue(|epilogue(|rt::PackLhs|rt::NarrowWeights<int8_t>|"
      "column_begin|first_task|rt::Gather|rt::LoadStrided|rt::StoreInterleaved|rt::FoldLanes|"
      "rt::CastMask|rt::CopyTransposed|rt::PackRhs|rt::PackConvKernel|rt::LoadMember|"
      "rt::GatherWords|rt::RoundToBF16|rt::DoubleBuffer|rt::ScanLanes|HWY_UNROLL|"
      "rt::DivideByConstant|partial = "
      "|halo=|.WithBatch(|rt::SoftmaxDot|values_are_finite|"
      "rt::QuantizedRows|rt::NarrowWeights<rt::S4, rt::F16, 24>|rt::NarrowWeights<rt::BF16>|"
      "rt::ConvolveWinograd|rt::ConvolveDepthwise|hn::AllFalse|"
      "u8x64|hn::SaturatedSub|rt::Average|rt::LookUp|rt::QuotientBy|_planar|rt::TrsmInLanes";
  for (llvm::StringRef sign : llvm::split(kSigns, "|")) {
    EXPECT_TRUE(llvm::StringRef(all).contains(sign)) << sign.str();
  }
}

}  // namespace
}  // namespace hlo2cpp
