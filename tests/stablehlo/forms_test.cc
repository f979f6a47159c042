// Each form of a module gives the same values and the same interface.
#include <array>
#include <string>
#include <vector>

#include "compiler/emit/interface.h"
#include "gmock/gmock.h"
#include "tests/stablehlo/reading.h"

namespace hlo2cpp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const auto& ExpectedResults() {
  static const std::vector<std::string> kResults = {
      "{{2, 4, 6}, {12, 10, 8}}",
      "{{28, 56}, {56, 154}}",
      "{{{2}, {35}}}",
      "{{1, 2}, {6, 5}}",
      "{3, 6}",
      "{2, 0}",
      "{7, 7, 7}",
      "{{3, 12, 27}, {108, 75, 48}}",
      "{{3, 2, 1}, {6, 5, 4}}",
      "{{5, 4}}",
      "{{1, 2, 3}, {6, 25, 16}}",
      "{true, false, false, false, true, true, false, false, false, true}",
      "{-8, 7}",
      "{-2, 6}",
      "{{3, 3}, {11, 4}}",
      "{{2, 2, 2}, {5, 5, 5}}",
      "{1, 4}"};
  return kResults;
}

std::vector<std::string> Described(llvm::ArrayRef<InterfaceArray> arrays) {
  std::vector<std::string> lines;
  for (const InterfaceArray& array : arrays) {
    lines.push_back(array.name + " " + array.shape.ToString() + " " + llvm::join(array.path, "/"));
  }
  return lines;
}

const Instruction& FirstOf(const Module& module, Opcode opcode) {
  return **llvm::find_if(module.entry->instructions,
                         [&](const auto& op) { return op->Is(opcode); });
}

Literal Vector(std::initializer_list<double> values) {
  Literal vector(Shape(ElementType::kF32, {static_cast<int64_t>(values.size())}));
  int64_t i = 0;
  for (const double value : values) vector.SetFloat(i++, value);
  return vector;
}

TEST(Forms, AllGiveTheSameValues) {
  for (const char* name : {"pretty.mlir", "generic.mlir", "0.15.0.mlirbc", "1.15.0.mlirbc"}) {
    const Module module = Read(Sample(name));
    EXPECT_EQ(Results(module), ExpectedResults()) << name;
    EXPECT_EQ(Results(Read(Print(module))), ExpectedResults()) << name;
  }
}

TEST(Forms, TextIsReadAsUsersSaveIt) {
  const std::string text = Sample("pretty.mlir");
  const auto with_lines = [&](llvm::StringRef start, llvm::StringRef end) {
    std::string changed;
    for (llvm::StringRef line : llvm::split(text, "\n")) changed += (start + line + end).str();
    return changed;
  };
  std::string utf16 = "\xff\xfe";
  for (const char c : text) utf16 += {c, '\0'};
  for (const std::string& saved :
       {"\xef\xbb\xbf" + text, utf16, with_lines("", "\r\n"), with_lines("", "\r"),
        with_lines("> ", "\n"), with_lines("I0314 09:26:53.58 412 dump.cc:27] ", "\n"),
        "# The module\nIt's this module:\n```mlir\n" + text + "```\nThanks!\n"}) {
    EXPECT_EQ(Results(Read(saved)), ExpectedResults()) << saved.substr(0, 40);
  }
}

TEST(Forms, AnExportKeepsItsNamesNestingAndDonations) {
  const Module module = Read(Sample("step.jax"));
  // What `convert` writes must keep them too.
  for (const Interface& interface :
       {DescribeInterface(module), DescribeInterface(Read(Print(module)))}) {
    EXPECT_THAT(Described(interface.arguments),
                ElementsAre("state_level f32[3] state/level", "state_spare_0 s8[] state/spare/0",
                            "arg1 u32[2] arg1", "x f32[3] x", "gain f32[] gain"));
    EXPECT_THAT(Described(interface.results),
                ElementsAre("outputs_0 f32[3] outputs/0", "outputs_1 f32[3] outputs/1",
                            "state_level f32[3] state/level"));
    EXPECT_THAT(interface.aliases, ElementsAre(testing::FieldsAre(0, 0)));
  }
}

TEST(Forms, AnExportTakesThePathOfTheCpuWithItsLinesAndScopes) {
  const Module module = Read(Sample("step.jax"));
  EXPECT_THAT(Print(module), Not(HasSubstr("only_on_a_gpu")));
  EXPECT_THAT(Print(module), HasSubstr(" erf("));
  const Origin& origin = FirstOf(module, Opcode::kNegate).origin;
  EXPECT_EQ(origin.source, "export.py:22");
  EXPECT_EQ(origin.scope, "filter");
  const Literal x = Vector({0, 0, 10});
  EXPECT_THAT(Results(module, {Vector({1, 2, 3}), Literal(Shape(ElementType::kS8)),
                               Literal(Shape(ElementType::kU32, {2})), x,
                               Literal::Scalar(ElementType::kF32, 2)}),
              ElementsAre("{0, 0, 20}", "{0, 0, 1}", "{-1, -2, 7}"));
}

TEST(Forms, TextKeepsItsNamesLinesAndScopes) {
  const Module module = Read(R"mlir(
#loc1 = loc("p['a.b']")
module @jit_f {
  func.func @main(%arg0: tensor<f32> loc(#loc1), %arg1: tensor<f32> {jax.buffer_donor = true} loc("p['a_b']"),
                  %gain: tensor<f32>, %arg3: tensor<f32>)
      -> (tensor<f32> {jax.result_info = "[0]"}, tensor<f32> {jax.result_info = "[1]['loss']"}) {
    %0 = stablehlo.exponential %arg0 : tensor<f32> loc(#loc5)
    return %gain, %0 : tensor<f32>, tensor<f32>
  }
}
#loc2 = loc("/home/me/model.py":12:4 to :20)
#loc3 = loc(callsite("Block.__call__"(#loc2) at "f"("/home/me/main.py":3:1 to 4:2)))
#loc4 = loc("jit(f)/encoder/while/body/exp"(#loc3))
#loc5 = loc("exp:"(#loc4))
)mlir");
  const Interface interface = DescribeInterface(module);
  EXPECT_THAT(
      Described(interface.arguments),
      ElementsAre("p_a_b_1 f32[] p/a.b", "p_a_b_2 f32[] p/a_b", "gain f32[] gain", "arg3 f32[] "));
  EXPECT_THAT(Described(interface.results),
              ElementsAre("result_0 f32[] 0", "result_1_loss f32[] 1/loss"));
  EXPECT_THAT(interface.aliases, ElementsAre(testing::FieldsAre(0, 1)));
  const Module printed = Read(Print(module));
  for (const Module* each : {&module, &printed}) {
    const Origin& origin = FirstOf(*each, Opcode::kExp).origin;
    EXPECT_THAT((std::array{origin.name, origin.source, origin.scope, origin.function}),
                ElementsAre("exp.1", "model.py:12", "encoder", "Block"));
  }
}

TEST(Forms, DataMayBeHexadecimalOrAResource) {
  const auto value_of = [](const std::string& value, const std::string& type,
                           const std::string& after = "") {
    return Results(Read(Function("%y = arith.constant " + value + " : " + type, type) + after),
                   Vector({0, 0}))[0];
  };
  EXPECT_EQ(value_of(R"(dense<"0x0000803F000000C0">)", "tensor<2xf32>"), "{1, -2}");
  EXPECT_EQ(value_of(R"(dense<"0x0000803F">)", "tensor<2xf32>"), "{1, 1}");
  EXPECT_EQ(value_of(R"(dense<"0x05">)", "tensor<3xi1>"), "{true, false, true}");
  EXPECT_EQ(value_of(R"(dense<"0x010001">)", "tensor<3xi1>"), "{true, false, true}");
  EXPECT_EQ(value_of("dense<[255, -128]>", "tensor<2xi8>"), "{-1, -128}");
  EXPECT_EQ(value_of("dense<>", "tensor<0x2xi8>"), "{}");
  EXPECT_EQ(
      value_of("dense_resource<w>", "tensor<2xi16>",
               R"({-# dialect_resources: {builtin: {v: "0x00", w: "0x020000000100FFFF"}} #-})"),
      "{1, -1}");
}

// MLIR prints an alias for any tuple of more than 16.
TEST(Forms, ATypeMayHaveAnAlias) {
  const Module module = Read(
      "![plot](https://example.com/?a=1)\n!vector = tensor<2xf32>\n!tuple = tuple<!vector, "
      "!vector>\n" +
      Function(R"(
    %negated = stablehlo.negate %x : !vector
    %pair = stablehlo.tuple %x, %negated : !tuple
    %y = stablehlo.get_tuple_element %pair[1] : (!tuple) -> tensor<2xf32>)"));
  EXPECT_THAT(Results(module, Vector({1, 2})), ElementsAre("{-1, -2}"));
}

TEST(Forms, AnExportMayHoldItsDerivatives) {
  EXPECT_THAT(Results(Read(Sample("derivatives.jax")), Vector({1, 2, 3})),
              ElementsAre("{-1, -2, -3}"));
}

TEST(Forms, AConstantWithoutItsDataBecomesAnArgument) {
  const Module module =
      Read(Function("%y = stablehlo.constant dense_resource<__elided__> : tensor<2xf32>"));
  EXPECT_THAT(Results(module, {Vector({1, 2}), Vector({3, 4})}), ElementsAre("{3, 4}"));
}

TEST(Forms, AModuleOrAFunctionIsPickedByName) {
  const auto constant = [](const std::string& name, const std::string& value) {
    return "func.func @" + name + "() -> tensor<i32> {\n%0 = stablehlo.constant dense<" + value +
           "> : tensor<i32>\nreturn %0 : tensor<i32>\n}\n";
  };
  const std::string functions = constant("f", "1") + constant("g", "2");
  EXPECT_THAT(Results(Read(constant("forward", "1"))), ElementsAre("1"));
  EXPECT_THAT(Refusal(functions), HasSubstr("no function 'main'; its public ones are 'f', 'g'"));
  EXPECT_THAT(Results(Read(functions, "g")), ElementsAre("2"));
  const std::string modules =
      "module @a {" + constant("main", "3") + "}\nmodule @b {" + constant("main", "4") + "}";
  EXPECT_THAT(Refusal(modules), HasSubstr("several modules: 'a', 'b'"));
  EXPECT_THAT(Results(Read(modules, "b")), ElementsAre("4"));
  EXPECT_THAT(Results(Read(modules, "1")), ElementsAre("3"));
}

TEST(Ops, ACompositeRunsItsDecompositionUnlessThereIsARoutine) {
  const auto composite = [](const std::string& name) {
    return Read(
        Function("%y = stablehlo.composite \"" + name +
                 "\" %x {decomposition = @f} : (tensor<2xf32>) -> tensor<2xf32>") +
        "func.func private @f(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }");
  };
  EXPECT_THAT(Results(composite("my.op"), Vector({0, 10})), ElementsAre("{0, 10}"));
  EXPECT_THAT(Results(composite("chlo.erf"), Vector({0, 10})), ElementsAre("{0, 1}"));
}

TEST(Ops, AReducerMayBeWiderThanItsOperands) {
  const Module module = Read(Function(R"(
    %bytes = stablehlo.constant dense<100> : tensor<3xi8>
    %zero = stablehlo.constant dense<0> : tensor<i8>
    %y = stablehlo.reduce(%bytes init: %zero) across dimensions = [0] : (tensor<3xi8>, tensor<i8>) -> tensor<i32>
      reducer(%a: tensor<i32>, %b: tensor<i32>) {
        %sum = stablehlo.add %a, %b : tensor<i32>
        stablehlo.return %sum : tensor<i32>
      })",
                                      "tensor<i32>"));
  EXPECT_THAT(Results(module, Vector({0, 0})), ElementsAre("300"));
}

TEST(Ops, TheReducerOfACollectiveMayBeWiderThanItsOperands) {
  const Module module = Read(Function(R"(
    %y = "stablehlo.all_reduce"(%x) ({
      ^bb0(%a: tensor<f64>, %b: tensor<f64>):
        %sum = stablehlo.add %a, %b : tensor<f64>
        stablehlo.return %sum : tensor<f64>
    }) {replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<2xf32>) -> tensor<2xf64>)",
                                      "tensor<2xf64>"));
  EXPECT_THAT(Results(module, Vector({1, 2})), ElementsAre("{1, 2}"));
}

TEST(Ops, ABarrierMayHaveAttributesOrNoOperand) {
  const Module module = Read(Function(R"(
    stablehlo.optimization_barrier()
    %0 = stablehlo.negate %x : tensor<2xf32>
    stablehlo.optimization_barrier {my.note}()
    %1, %y = stablehlo.optimization_barrier {my.note} %x, %0 : tensor<2xf32>, tensor<2xf32>)"));
  EXPECT_THAT(Results(module, Vector({1, 2})), ElementsAre("{-1, -2}"));
}

TEST(Ops, AConversionToBooleansIgnoresImaginaryParts) {
  const Module module = Read(Function(R"(
    %z = stablehlo.constant dense<[(0.0, 1.0), (1.0, 0.0)]> : tensor<2xcomplex<f32>>
    %y = stablehlo.convert %z : (tensor<2xcomplex<f32>>) -> tensor<2xi1>)",
                                      "tensor<2xi1>"));
  EXPECT_THAT(Results(module, Vector({0, 0})), ElementsAre("{false, true}"));
}

TEST(Ops, SizesMayBeConstantOperands) {
  const Module module = Read(Function(R"(
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %1 = stablehlo.constant dense<1> : tensor<1xi32>
    %2 = stablehlo.constant dense<2> : tensor<1xi32>
    %5 = stablehlo.constant dense<5> : tensor<1xi32>
    %padded = stablehlo.dynamic_pad %x, %zero, %2, %1, %1 : (tensor<2xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<6xf32>
    %y = stablehlo.real_dynamic_slice %padded, %2, %5, %1 : (tensor<6xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xf32>)",
                                      "tensor<3xf32>"));
  EXPECT_THAT(Results(module, Vector({7, 8})), ElementsAre("{7, 0, 8}"));
}

TEST(Ops, EinsumAndIndexSelectAreADotAndAGather) {
  const Module module = Read(Function(R"(
    %m = stablehlo.constant dense<[[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], [[0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]]> : tensor<2x3x2xf32>
    %at = stablehlo.constant dense<[[2, 0], [1, 1]]> : tensor<2x2xi32>
    %rows = "stablehlo.torch_index_select"(%m, %at) {dim = 1, batch_dims = 1} : (tensor<2x3x2xf32>, tensor<2x2xi32>) -> tensor<2x2x2xf32>
    %y = stablehlo.einsum %rows, %x, config = "abc,c->ba" : (tensor<2x2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>)",
                                      "tensor<2x2xf32>"));
  EXPECT_THAT(Results(module, Vector({10, 1})), ElementsAre("{{56, 10}, {12, 10}}"));
}

TEST(Ops, ShardingsOnOneDeviceChangeNothing) {
  const Module module = Read("sdy.mesh @mesh = <[\"a\"=1]>\n" + Function(R"(
    %0 = sdy.sharding_constraint %x <@mesh, [{"a"}]> : tensor<2xf32>
    %y = sdy.manual_computation(%0) in_shardings=[<@mesh, [{"a"}]>] out_shardings=[<@mesh, [{"a"}]>] manual_axes={"a"} (%part: tensor<2xf32>) {
      %1 = stablehlo.negate %part : tensor<2xf32>
      sdy.return %1 : tensor<2xf32>
    } : (tensor<2xf32>) -> tensor<2xf32>)"));
  EXPECT_THAT(Results(module, Vector({1, 2})), ElementsAre("{-1, -2}"));
}

TEST(Ops, ACustomCallGetsItsSettingsAsMlirPrintsThem) {
  const std::string config =
      R"({a = 76 : ui8, b = true, c = "x\22y", d = 1.500000e+00 : f32, e = 0.10000000001000001 : f64, )"
      R"(f = array<i64: 1, -2>, g = dense<[[1], [2]]> : tensor<2x1xi32>, h = [1, {i}]})";
  const Module module =
      Read(Function("%y = stablehlo.custom_call @mine(%x) {mhlo.backend_config = " + config +
                    "} : (tensor<2xf32>) -> tensor<2xf32>"));
  EXPECT_EQ(module.entry->root->Get<CustomCall>().config, config);
}

TEST(Ops, AnUnusedCallStaysOnlyForItsEffects) {
  const std::string text = Print(Read(Function(R"(
    %0 = stablehlo.custom_call @pure(%x) : (tensor<2xf32>) -> tensor<2xf32>
    stablehlo.custom_call @noisy(%x) {has_side_effect = true} : (tensor<2xf32>) -> ()
    %y = stablehlo.abs %x : tensor<2xf32>)")));
  EXPECT_THAT(text, testing::AllOf(HasSubstr("noisy"), Not(HasSubstr("pure"))));
}

}  // namespace
}  // namespace hlo2cpp
