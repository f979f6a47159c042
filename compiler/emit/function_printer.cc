#include "compiler/emit/function_printer.h"

#include <vector>

#include "compiler/emit/pointers.h"
#include "compiler/emit/runtime_shapes.h"
#include "compiler/library/routines.h"
#include "compiler/loops/kernels.h"
#include "compiler/schedule/convolutions.h"
#include "compiler/schedule/op_roles.h"
#include "compiler/schedule/products.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Kind = Step::Kind;
using Strings = std::vector<std::string>;

constexpr const char* kContext = "[[maybe_unused]] const rt::Context& context";
constexpr const char* kArguments = "[[maybe_unused]] const void* const* args";

struct Shared {
  Shared(const Program& printed, Definitions& defined, ModelCode& output)
      : program(printed), definitions(defined), code(output) {}

  const Program& program;
  Definitions& definitions;
  ModelCode& code;
  llvm::DenseMap<const Computation*, std::string> function_names;
};

class FunctionPrinter {
 public:
  explicit FunctionPrinter(Shared& shared)
      : shared_(shared), code_(shared.code), pointers_(out_, shared.definitions) {}

  void Print(const Function& function, bool is_entry) {
    Strings parameters = {kContext, kArguments};
    std::string name = "Run";
    if (is_entry) {
      parameters.emplace_back("[[maybe_unused]] void* const* results");
    } else {
      name = shared_.function_names[function.computation] =
          shared_.definitions.NewName("Call", function.computation->name);
      for (const Buffer* buffer : function.parameters)
        parameters.push_back("[[maybe_unused]] " + pointers_.Parameter(*buffer, false));
      for (const Buffer* buffer : function.results)
        parameters.push_back("[[maybe_unused]] " + pointers_.Parameter(*buffer, true));
    }
    pointers_.Open(CallText((is_entry ? "void " : "HWY_NOINLINE void ") + name, parameters));
    PrintSteps(function.steps);
    pointers_.Close();
    code_.functions += out_.text() + (is_entry ? "" : "\n");
  }

  void PrintPrepare() {
    out_.Line("");
    pointers_.Open("void Prepare(const rt::Context& context)");
    for (const Step& step : shared_.program.prepared) PrintPreparation(step);
    pointers_.Close();
    code_.functions += out_.text();
  }

 private:
  const Buffer& BufferOf(Value value) const { return *shared_.program.buffer_of.lookup(value); }
  std::string Pointer(Value value) { return pointers_.Of(BufferOf(value)); }

  void PrintSteps(llvm::ArrayRef<Step> steps) {
    for (const Step& step : steps) {
      for (const Step& product : step.packed_first) PrintPreparation(product);
      switch (step.kind) {
        case Kind::kProduct:
          PrintProduct(step, nullptr);
          break;
        case Kind::kConvolution:
          PrintConvolution(step);
          break;
        case Kind::kRoutine:
          PrintRoutine(step);
          break;
        case Kind::kTiles:
          PrintTiles(step);
          break;
        case Kind::kWhile:
          PrintWhile(step);
          break;
        case Kind::kConditional:
          PrintConditional(step);
          break;
        case Kind::kCall:
          PrintCall(step);
          break;
        case Kind::kCopy:
          PrintCopy(*step.source, *step.target);
          break;
        default:
          PrintKernel(step, 1);
      }
    }
  }

  std::string KernelCall(const Kernel& kernel, const Step& step) {
    Strings arguments;
    for (const IndexParameter& parameter : kernel.index_parameters)
      arguments.push_back(parameter.name);
    for (const Array& array : kernel.arrays) arguments.push_back(pointers_.Of(*array.buffer));
    return CallText(
        shared_.definitions.OfKernel(kernel, step, ShouldInline(kernel, loop_depth_ > 0)),
        arguments);
  }

  void PrintKernel(const Step& step, int64_t tile_count) {
    const Kernel kernel = BuildKernel(shared_.program, step, tile_count);
    const std::string call = KernelCall(kernel, step) + ";";
    if (kernel.task_count == 1) return out_.Line(call);
    code_.is_parallel = true;
    out_.Open("context.workers.RunRanges(" + std::to_string(kernel.task_count) +
              ", [&](size_t first_task, size_t end_task)");
    out_.Line(call);
    out_.Close("});");
  }

  void DeclareLocals(const Step& step) {
    for (const Read& read : step.reads) pointers_.DeclareIfLocal(BufferOf(read.value));
    for (Value value : step.writes) pointers_.DeclareIfLocal(BufferOf(value));
  }

  void PrintTiles(const Step& step) {
    DeclareLocals(step);
    const bool is_parallel = TaskCount(step) > 1;
    code_.is_parallel |= is_parallel;
    pointers_.Open(
        llvm::Twine(is_parallel ? "context.workers" : "rt::Workers(context.workers.scratch())") +
        ".Run(" + std::to_string(step.tile_count) +
        ", [&]([[maybe_unused]] int64_t tile, [[maybe_unused]] std::byte* scratch)");
    for (const Step& part : step.parts) {
      if (part.kind == Kind::kProduct) {
        PrintProduct(part, &step);
      } else {
        PrintKernel(part, step.tile_count);
      }
    }
    pointers_.Close("});");
  }

  // Where the current tile of a product finds its part of an array, of which `offset` is an
  // element.
  std::string TileAddress(const Step& product, int64_t tile_count, Value value,
                          const Index& offset) {
    const Index tile = Index::Variable(-1, {0, tile_count - 1});
    const Position corner =
        Tiling::Of(product.sizes, tile_count)->Locate(tile, Position(product.sizes.size()));
    Index start = offset.Substitute(
        [&](VariableId id) { return id < kFirstInnerVariable ? corner[id] : Index(0); });
    if (BufferOf(value).kind == Buffer::Kind::kTile)
      start = start - tile * BufferOf(value).element_count;
    return OffsetText(Pointer(value), start.ToString([](VariableId) { return "tile"; }));
  }

  void PrintBlockedCall(const Step& step, const Step* tiles, const std::string& function,
                        const std::string& shape) {
    const int64_t tile_count = tiles != nullptr ? tiles->tile_count : 1;
    code_.is_parallel |= tiles == nullptr;
    Strings arguments = {
        tiles != nullptr
            ? "rt::Workers(" + OffsetText("scratch", std::to_string(tiles->tile_bytes)) + ")"
            : "context.workers",
        shape};
    const Read& weights = step.reads[1];
    arguments.push_back(TileAddress(step, tile_count, step.reads[0].value, step.reads[0].offset));
    arguments.push_back(step.table == nullptr
                            ? TileAddress(step, tile_count, weights.value, weights.offset)
                            : "rt::At<const " + StorageTypeName(weights.value.shape().type()) +
                                  ">(context.arena, " + std::to_string(step.table->number) + ")");
    arguments.push_back(TileAddress(step, tile_count, {&step.op()},
                                    Flatten(VariablePosition(step.sizes), step.sizes)));
    arguments.push_back(Bytes(step.scratch));
    if (step.parts.empty()) return out_.Line(CallText(function, arguments) + ";");

    const Kernel epilogue = BuildEpilogue(shared_.program, step);
    const std::string call = KernelCall(epilogue, step.parts[0]);
    Strings parameters;
    for (const char* name : {"batch", "row_begin", "row_end", "column_begin", "column_end"}) {
      const bool is_used = llvm::any_of(
          epilogue.index_parameters, [&](const IndexParameter& each) { return each.name == name; });
      parameters.push_back(is_used ? std::string("size_t ") + name : "size_t");
    }
    out_.Open(function + "(" + llvm::join(arguments, ", ") + ", " + CallText("[&]", parameters));
    out_.Line(call + ";");
    out_.Close("});");
  }

  void PrintProduct(const Step& step, const Step* tiles) {
    const int64_t tile_count = tiles != nullptr ? tiles->tile_count : 1;
    const MatrixProduct product = *AsProduct(step.op());
    const runtime::GemmStrategy strategy =
        step.table != nullptr ? runtime::GemmStrategy::kPrepacked : product.Strategy(tile_count);
    code_.runtime_headers.insert(runtime::GemmHeader(strategy));
    PrintBlockedCall(
        step, tiles,
        std::string("rt::Gemm<rt::GemmStrategy::") + runtime::GemmStrategyName(strategy) + ">",
        shared_.definitions.OfShape("rt::GemmShape", Initializer(product.Shape(tile_count)),
                                    step.op()));
  }

  void PrintPreparation(const Step& step) {
    if (step.kind == Kind::kRoutine) {
      Routine routine = llvm::cantFail(DescribeRoutine(step.op()));
      routine.settings.push_back(Bytes(step.table));
      return out_.Line(CallText("rt::" + routine.table_function, routine.settings) + ";");
    }
    const MatrixProduct product = *AsProduct(step.op());
    const std::string types = StorageTypeName(product.a.value.shape().type()) + ", " +
                              StorageTypeName(product.accumulator);
    out_.Line(
        CallText("rt::PackGemmWeights<" + types + ">",
                 {shared_.definitions.OfShape(
                      "rt::GemmShape", Initializer(product.Shape(step.tile_count)), step.op()),
                  OffsetText(Pointer(product.b.value), std::to_string(product.b.offset)),
                  Bytes(step.table)}) +
        ";");
  }

  void PrintConvolution(const Step& step) {
    code_.runtime_headers.insert(runtime::kConvHeader);
    PrintBlockedCall(step, nullptr, "rt::Convolve",
                     shared_.definitions.OfShape(
                         "rt::ConvShape", Initializer(AsConvolution(step.op())->shape), step.op()));
  }

  static std::string Bytes(const Buffer* buffer) {
    return buffer != nullptr ? OffsetText("context.arena", std::to_string(buffer->number))
                             : "nullptr";
  }

  std::string RoutinePointer(Value value) {
    if (!IsComplex(value.shape().type())) return Pointer(value);
    code_.runtime_headers.insert("runtime/ops/complex.h");
    return CallText("rt::AsComplex", Pointer(value));
  }

  void PrintRoutine(const Step& step) {
    const Instruction& op = step.op();
    const Routine routine = llvm::cantFail(DescribeRoutine(op));
    code_.runtime_headers.insert(routine.header);
    code_.is_parallel |= TaskCount(step) > 1;
    Strings arguments = {"context.workers"};
    llvm::append_range(arguments, routine.settings);
    if (step.table != nullptr) {
      arguments.push_back(Bytes(step.table));
    }
    if (routine.takes_comparator) {
      arguments.push_back(
          "[&]([[maybe_unused]] size_t first, [[maybe_unused]] size_t second) { return " +
          KernelCall(BuildComparator(shared_.program, step), step) + "; }");
    } else {
      if (routine.takes_random_state) arguments.emplace_back("context.random_state");
      for (const Read& read : step.reads) arguments.push_back(RoutinePointer(read.value));
    }
    for (Value value : step.writes) arguments.push_back(RoutinePointer(value));
    arguments.push_back(Bytes(step.scratch));
    out_.Line(CallText("rt::" + routine.function, arguments) + ";");
  }

  void PrintWhile(const Step& step) {
    DeclareLocals(step);
    ++loop_depth_;
    pointers_.Open("while (true)");
    PrintSteps(step.bodies[0]);
    out_.Line("if (" + pointers_.Of(*step.target) + "[0] == 0) break;");
    PrintSteps(step.bodies[1]);
    pointers_.Close();
    --loop_depth_;
  }

  void PrintConditional(const Step& step) {
    DeclareLocals(step);
    const std::string selector = Pointer(ValueOf(step.op().operand(0))) + "[0]";
    const bool is_pred = step.op().operand(0)->type() == ElementType::kPred;
    for (size_t branch = 0; branch < step.bodies.size(); ++branch) {
      const std::string test =
          "if (" + selector + (is_pred ? " != 0)" : " == " + std::to_string(branch) + ")");
      if (branch == 0) {
        pointers_.Open(step.bodies.size() > 1 ? test : "");
      } else {
        pointers_.Reopen(branch + 1 < step.bodies.size() ? "else " + test : "else");
      }
      PrintSteps(step.bodies[branch]);
    }
    pointers_.Close();
  }

  void PrintCall(const Step& step) {
    Strings arguments = {"context", "args"};
    for (const Read& read : step.reads) arguments.push_back(Pointer(read.value));
    for (Value value : step.writes) arguments.push_back(Pointer(value));
    out_.Line(CallText(shared_.function_names[step.op().callees[0]], arguments) + ";");
  }

  void PrintCopy(const Buffer& source, const Buffer& target) {
    code_.runtime_headers.insert("runtime/ops/copy.h");
    const std::string from = pointers_.Of(source);
    const std::string to = pointers_.Of(target);
    const std::string count =
        std::to_string(target.byte_count() / ByteWidth(RealType(target.type)));
    out_.Line((source.MayOverlap(target) ? "if (" + from + " != " + to + ") " : "") +
              CallText("rt::Copy", {from, count, to}) + ";");
  }

  Shared& shared_;
  ModelCode& code_;
  CodeWriter out_;
  Pointers pointers_;
  int loop_depth_ = 0;
};

}  // namespace

void PrintFunctions(const Program& program, Definitions& definitions, ModelCode& code) {
  Shared shared(program, definitions, code);
  for (const Function& function : program.functions) {
    FunctionPrinter(shared).Print(function, &function == &program.functions.back());
  }
  code.has_prepare = !program.prepared.empty();
  if (code.has_prepare) FunctionPrinter(shared).PrintPrepare();
}

}  // namespace hlo2cpp
