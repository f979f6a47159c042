// The parser, the verifier and the printer.
#include <string>

#include "compiler/hlo/text/printer.h"
#include "gmock/gmock.h"
#include "tests/support/parse.h"

namespace hlo2cpp {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// The diagnostics that refuse `text`, or "".
std::string ErrorOf(const std::string& text) {
  llvm::Expected<Module> module = ParseModule(text);
  return llvm::toString(module ? Verify(*module) : module.takeError());
}

// A module whose line 2 is `r = definition`.
std::string WithRoot(const std::string& definition) {
  return "sum { a = f32[] parameter(0) b = f32[] parameter(1) c = add(a, b) } "
         "less { a = f32[] parameter(0) b = f32[] parameter(1) c = compare(a, b), direction=LT } "
         "flip { a = f32[3] parameter(0) b = negate(a) } "
         "never { a = f32[3] parameter(0) b = pred[] constant(false) } "
         "wrap { a = f32[3] parameter(0) b = tuple(a) } "
         "main { m = f32[3,5] parameter(0) v = f32[3] parameter(1) s = f32[] parameter(2) "
         "i = s32[] parameter(3) ids = s32[7,1] parameter(4) p = pred[] parameter(5) "
         "image = f32[2,9,4] parameter(6) taps = f32[3,2,6] parameter(7) "
         "square = f32[3,3] parameter(8) rows = f32[7,5] parameter(9) key = u64[2] parameter(10)\n"
         "r = " +
         definition + "\n}";
}

std::string PrintedRoot(const std::string& definition) {
  return Print(*ParseAndVerify(WithRoot(definition)).entry->root);
}

// As the printer writes them, with shapes worked out from the ops' definitions.
constexpr const char* kInferable[] = {
    "f32[3] fma(v, v, v)",
    "f32[3] select(p, v, v)",
    "f32[3] clamp(s, v, s)",
    "c64[3] complex(v, v)",
    "pred[3] compare(v, v), direction=GE, type=TOTALORDER",
    "f32[3] reduce-precision(v), exponent_bits=5, mantissa_bits=2",
    "f32[5,3] transpose(m), dimensions={1,0}",
    "f32[2,2] slice(m), slice={[1:3], [0:5:3]}",
    "f32[6,4] pad(m, s), padding=-1_2_1x0_-1",
    "f32[10,5] concatenate(m, rows), dimensions={0}",
    "f32[1,4] dynamic-slice(m, i, i), dynamic_slice_sizes={1,4}",
    "f32[7,5] dynamic-update-slice(rows, m, i, i)",
    "f32[3,7] dot(m, rows), lhs_contracting_dims={1}, rhs_contracting_dims={1}",
    "f32[6,2,3] convolution(image, taps), window={size=3 stride=2 rhs_dilate=2 pad=1_0 "
    "rhs_reversal=1}, dim_labels=b0f_0io->fb0, feature_group_count=2",
    "f32[5] reduce(m, s), dimensions={0}, to_apply=sum",
    "f32[4] reduce-window(v, s), window={size=2 lhs_dilate=2}, to_apply=sum",
    "f32[3] select-and-scatter(v, v, s), window={size=2 pad=0_1}, select=less, scatter=sum",
    "f32[4,7] gather(m, ids), offset_dims={0}, collapsed_slice_dims={0}, start_index_map={0}, "
    "index_vector_dim=1, slice_sizes={1,4}",
    "f32[3,5] scatter(m, ids, rows), update_window_dims={1}, inserted_window_dims={0}, "
    "scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=sum",
    "f32[3,5] sort(m), dimensions={1}, to_apply=less",
    "(f32[3,2], s32[3,2]) topk(m), largest=false, k=2",
    "c64[3,3] fft(m), fft_type=RFFT, fft_length={5}",
    "f32[3,3] cholesky(square), lower=true",
    "f32[3,5] triangular-solve(square, m), left_side=true, transpose_a=ADJOINT",
    "(f32[3,5], f32[3], f32[3]) batch-norm-training(m, v, v), epsilon=0.001, feature_index=0",
    "f32[3] map(v, v), to_apply=sum",
    "f32[3] fusion(v), kind=kLoop, calls=flip",
    "f32[3] while(v), condition=never, body=flip",
    "(f32[3]) while(v), flat=true, condition=never, body=wrap",
    "f32[3] conditional(i, v), branch_computations={flip}",
    "(f32[3]) conditional(p, v), flat=true, true_computation=wrap, false_computation=wrap",
    "f32[3] all-reduce(v), replica_groups={{0}}, to_apply=sum",
    "f32[3] collective-permute(v), source_target_pairs={}",
    "token[] after-all()",
};

constexpr const char* kDeclared[] = {
    "f32[5,2,3] broadcast(m), dimensions={2,0}",
    "u8[3,4] bitcast-convert(v)",
    "f32[5,3]{0,1} bitcast(m)",
    "s32[3,5] iota(), iota_dimension=1",
    "s32[3,7] dot(m, rows), lhs_contracting_dims={1}, rhs_contracting_dims={1}",
    "(u64[2], u32[7]) rng-bit-generator(key), algorithm=rng_philox",
    R"(f32[] custom-call(v), custom_call_target="f", backend_config="{\"a\":\n\303}")",
    "f32[7] constant({-0.0, 0.1, 1.4013e-45, -inf, nan, -nan, nan(0x1)})",
    "f64[] constant(0.30000000000000004)",
    "c64[] constant((1.5, nan(0x3)))",
    "s4[2,2] constant({{-8, 7}, {0, -1}})",
    "u64[] constant(18446744073709551615)",
    "s64[] constant(-9223372036854775808)",
    "pred[3,0] constant({})",
    "f32[11] constant({...})",
};

TEST(Printer, WritesWhatWasRead) {
  for (const std::string text : kInferable) EXPECT_EQ(PrintedRoot(text), "r = " + text);
  for (const std::string text : kDeclared) EXPECT_EQ(PrintedRoot(text), "r = " + text);
}

TEST(Printer, MakesNamesUniqueAndReadable) {
  Module module = ParseAndVerify(WithRoot("add(v, v)"));
  for (const auto& computation : module.computations) {
    computation->name = "same name";
    for (const auto& instruction : computation->instructions) instruction->origin.name = "ROOT";
  }
  const std::string text = Print(module);
  EXPECT_EQ(Print(ParseAndVerify(text)), text);
}

TEST(Parser, InfersOmittedShapes) {
  for (const std::string text : kInferable) {
    const size_t opcode = text.rfind(' ', text.find('(', 1)) + 1;
    EXPECT_EQ(PrintedRoot(text.substr(opcode)), "r = " + text);
  }
}

TEST(Parser, ReadsOldAndInPlaceSpellings) {
  EXPECT_EQ(PrintedRoot("pred[3]{0} less-than(f32[3]{0} %v, /*index=1*/ v)"),
            "r = pred[3] compare(v, v), direction=LT");
  EXPECT_EQ(PrintedRoot("f32[2] constant(f32[2] {-0.0, 1e+2})"),
            "r = f32[2] constant({-0.0, 100})");
  EXPECT_EQ(PrintedRoot("f32[] constant(-0)"), "r = f32[] constant(-0.0)");
  EXPECT_EQ(PrintedRoot("call(negate(v)), to_apply={ x = f32[3] parameter(0) }"),
            "r = f32[3] call(negate), to_apply=anonymous");
}

TEST(Parser, SplitsTupleConstantsAndListsElidedOnes) {
  const Module module = ParseAndVerify(WithRoot("(s32[], (f32[13])) constant((7, ({...})))"));
  EXPECT_EQ(module.entry->root->operand(0)->literal()->GetInteger(0), 7);
  ASSERT_EQ(module.elided_constants.size(), 1);
  EXPECT_EQ(module.elided_constants[0].shape.ToString(), "f32[13]");
}

TEST(Parser, RefusesAnUnknownAttributeUnlessItIsIgnoredByName) {
  const std::string text =
      WithRoot("abs(v), novel={a=\"}\"}, sharding={replicated} q = abs(r), novel=[2]<=[2]");
  EXPECT_THAT(ErrorOf(text), AllOf(HasSubstr("'novel'"), HasSubstr("--ignore-attribute novel")));
  EXPECT_EQ(llvm::toString(ParseModule(text, {"novel"}).takeError()), "");
  EXPECT_THAT(llvm::toString(ParseModule(text, {"other"}).takeError()), HasSubstr("'novel'"));
}

TEST(Parser, SkipsUnknownOptionsOfTheModule) {
  EXPECT_EQ(ErrorOf("HloModule m, novel={a={1,2}}\n" + WithRoot("abs(v)")), "");
}

TEST(Parser, ReadsBothSpellingsOfTheTotalOrder) {
  const std::string less = "compare(v, v), direction=LT";
  const std::string total = PrintedRoot(less + ", type=TOTALORDER");
  EXPECT_NE(total, PrintedRoot(less));
  EXPECT_EQ(PrintedRoot(less + ", order=TOTAL"), total);
  EXPECT_EQ(PrintedRoot(less + ", order=TOTAL, type=FLOAT"), total);
  EXPECT_EQ(PrintedRoot(less + ", order=PARTIAL"), PrintedRoot(less));
  EXPECT_THAT(ErrorOf(WithRoot(less + ", order=WEAK")), HasSubstr("TOTAL or PARTIAL"));
}

TEST(Parser, ReadsOperandsThatIndexATuple) {
  const std::string nested = "tuple(s, tuple(m, v)) q = ";
  const Module module = ParseAndVerify(WithRoot(nested + "add(f32[3] %r#1#1, r#1#1)"));
  const Instruction& element = *module.entry->root->operand(0);
  EXPECT_EQ(module.entry->root->operand(1), &element);
  EXPECT_EQ(element.Get<TupleIndex>().index, 1);
  EXPECT_EQ(element.operand(0)->operand(0)->name(), "r");
  EXPECT_EQ(ErrorOf(Print(module)), "");
  EXPECT_THAT(ErrorOf(WithRoot(nested + "abs(r#2)")), HasSubstr("no element 2"));
  EXPECT_THAT(ErrorOf(WithRoot("abs(v#0)")), HasSubstr("no element 0"));
}

TEST(Parser, KeepsOnlyTheUsersScopes) {
  const auto scope = [](const std::string& op_name) {
    const std::string root = "abs(v), metadata={op_name=\"" + op_name + "\"}";
    return ParseAndVerify(WithRoot(root)).entry->root->origin.scope;
  };
  EXPECT_EQ(scope("jit(f)/encoder/while/body/jvp(heads)/jit(norm)/abs"), "encoder/jvp(heads)");
  EXPECT_EQ(scope("jit(f)/transpose(jvp())/cond/branch_1_fun/abs"), "");
  EXPECT_EQ(scope(""), "");
}

TEST(Parser, FindsTheSourceInStackFrames) {
  const Module module = ParseAndVerify(R"(HloModule m
    FileNames 4 "/home/model.py"  FunctionNames 1 "f"
    FileLocations 2 {file_name_id=4 line=12}  StackFrames 3 {file_location_id=2 parent_frame_id=1}
    main { x = f32[] parameter(0), metadata={op_name="x" stack_frame_id=3} })");
  EXPECT_EQ(module.entry->root->origin.source, "model.py:12");
}

TEST(Parser, CountsAliasesInLeaves) {
  const std::string body =
      " main { a = s32[] parameter(0) b = (token[], f32[3], f32[5]) parameter(1) c = tuple(b) }";
  const Module module = ParseAndVerify(Print(
      ParseAndVerify("HloModule m, input_output_alias={ {0,2}: (1, {2}, may-alias) }" + body)));
  ASSERT_EQ(module.aliases.size(), 1);
  EXPECT_EQ(module.aliases[0].result, 1);
  EXPECT_EQ(module.aliases[0].argument, 2);
  EXPECT_THAT(ErrorOf("HloModule m, input_output_alias={ {0,1}: (1, {2}) }" + body),
              HasSubstr("different sizes"));
}

TEST(Parser, CountsTheDevicesOfACollective) {
  const auto devices = [](const std::string& groups) {
    const Module module = ParseAndVerify(
        "HloModule m, replica_count=2, num_partitions=3 " +
        WithRoot("f32[3] all-reduce(v), replica_groups=" + groups + ", to_apply=sum"));
    return module.entry->root->Get<Collective>().devices;
  };
  EXPECT_EQ(devices("{}"), 2);
  EXPECT_EQ(devices("{}, channel_id=1, use_global_device_ids=true"), 6);
  EXPECT_EQ(devices("{{0},{1}}, channel_id=1"), 3);
  EXPECT_EQ(devices("{{0},{1}}"), 1);
  EXPECT_EQ(devices("[3,2]<=[2,3]T(1,0)"), 2);
  EXPECT_EQ(devices("mesh['x'=2,'y'=3] {'y'}"), 3);
}

TEST(Parser, PointsAtTheFault) {
  const std::pair<std::string, std::string> faults[] = {
      {"add(v, ghost)", "2:12: error: 'ghost' is not defined"},
      {"twirl(v)", "2:5: error: unknown opcode 'twirl'"},
      {"abs(f32[4] v)", "2:9: error: operand 'v' is written as f32[4]"},
      {"u8[] constant(-1)", "2:19: error: '-1' is out of range for u8"},
      {"f16[] constant(70000)", "2:20: error: '70000' is out of range for f16"},
      {"f32[99999999999] constant({1})", "2:31: error: constant has too few elements"},
      {"f32[3]{1} abs(v)", "2:11: error: layout {1}"},
      {"reshape(v)", "2:1: error: reshape 'r' needs a shape"},
      {"call(v)", "2:1: error: call 'r' needs the attribute 'to_apply'"},
      {std::string(9999, '('), "2:69: error: tuples nest more than 64 deep"},
  };
  for (const auto& [text, error] : faults) EXPECT_THAT(ErrorOf(WithRoot(text)), StartsWith(error));
}

TEST(Parser, RefusesUnsupportedHloByNameAndCitesItsSource) {
  const std::pair<std::string, std::string> refusals[] = {
      {"token[] outfeed(v), outfeed_shape=f32[3]", "'outfeed' is not supported"},
      {"f32[3] async-done(v)", "'async-done' is not supported"},
      {"f32[<=3] abs(v)", "dynamic shapes are not supported"},
      {"f4e2m1fn[3] convert(v)", "'f4e2m1fn' is not supported"},
  };
  for (const auto& [text, error] : refusals) {
    EXPECT_THAT(ErrorOf(WithRoot(text + ", metadata={source_file=\"a.py\" source_line=3}")),
                AllOf(HasSubstr(error), HasSubstr("note: 'r' comes from 'a.py:3'")));
  }
}

TEST(Parser, StopsOmittedShapesThatDouble) {
  std::string text = "main { t0 = f32[] parameter(0)";
  for (int i = 0; i < 50; ++i) {
    const std::string previous = "t" + std::to_string(i);
    text += " t" + std::to_string(i + 1) + " = tuple(" + previous + ", " + previous + ")";
  }
  EXPECT_THAT(ErrorOf(text + "}"), HasSubstr("too large"));
}

TEST(Parser, RefusesEveryTruncation) {
  for (const std::string definition : kInferable) {
    const std::string text = WithRoot(definition);
    for (size_t size = text.find('\n'); size < text.size(); size += 7) {
      EXPECT_NE(ErrorOf(text.substr(0, size)), "");
    }
  }
}

TEST(Verifier, SaysWhatDisagrees) {
  const std::pair<std::string, std::string> faults[] = {
      {"f32[5] abs(v)", "is declared as f32[5], but gives f32[3]"},
      {"f32[3] add(v)", "has 1 operand, but needs 2"},
      {"f32[3] not(v)", "needs pred or integer elements"},
      {"f32[7,3] broadcast(ids), dimensions={0,1}", "whose sizes are {7,3}"},
      {"f32[3] transpose(m), dimensions={1,1}", "has 1 twice"},
      {"f32[3] slice(v), slice={[1:4]}", "not a range within [0:3]"},
      {"f32[3] pad(v, s), padding=-2_-2", "removes more than all"},
      {"f32[4] dynamic-slice(v, i)", "does not fit within {3}"},
      {"f32[5] dot(v, m), lhs_contracting_dims={0}, rhs_contracting_dims={1}", "sizes, 3 and 5"},
      {"f32[] convolution(image, taps), window={size=3}, dim_labels=b0f_0io->b0f",
       "kernel takes 2"},
      {"f32[7] gather(v, ids), offset_dims={}, collapsed_slice_dims={0}, start_index_map={0}, "
       "index_vector_dim=1, slice_sizes={2}",
       "must be 1"},
      {"f32[] reduce(v, s), dimensions={0}, to_apply=less", "needs f32[] from 'less'"},
      {"f32[3] while(v), flat=true, condition=never, body=flip", "needs (f32[3]) from 'flip'"},
      {"f32[3,5] cholesky(m)", "needs square matrices"},
      {"c64[3] fft(v), fft_type=FFT, fft_length={3}", "needs complex elements"},
  };
  for (const auto& [text, error] : faults) {
    EXPECT_THAT(ErrorOf(WithRoot(text)), AllOf(StartsWith("2:1: error: "), HasSubstr(error)));
  }
}

TEST(Verifier, NamesTheFaultyInstructionWhateverItsOpcode) {
  Module module = ParseAndVerify(WithRoot("add(v, v)"));
  module.entry->root->shape = Shape(ElementType::kF32, {11});
  for (const OpcodeInfo& info : AllOpcodes()) {
    module.entry->root->opcode = info.opcode;
    EXPECT_THAT(llvm::toString(Verify(module)), HasSubstr(info.name.str() + " 'r'"));
  }
}

TEST(Verifier, CatchesAUseBeforeItsDefinition) {
  Module module = ParseAndVerify("main { x = f32[] parameter(0) y = abs(x) }");
  std::swap(module.entry->instructions[0], module.entry->instructions[1]);
  EXPECT_THAT(llvm::toString(Verify(module)), HasSubstr("not defined before it"));
}

}  // namespace
}  // namespace hlo2cpp
