#include "compiler/emit/call_printer.h"

#include <vector>

#include "compiler/emit/runtime_shapes.h"
#include "compiler/loops/kernels.h"
#include "compiler/routines/routines.h"
#include "compiler/schedule/convolutions.h"
#include "compiler/schedule/limits.h"
#include "compiler/schedule/products.h"
#include "llvm/ADT/StringExtras.h"

namespace hlo2cpp {
namespace {

using Kind = Step::Kind;
using Strings = std::vector<std::string>;

std::string Bytes(const Buffer* buffer) {
  return buffer != nullptr ? OffsetText("context.arena", std::to_string(buffer->number))
                           : "nullptr";
}

}  // namespace

std::string CallPrinter::KernelCall(const Kernel& kernel, const Step& step) {
  Strings arguments;
  for (const IndexParameter& parameter : kernel.index_parameters)
    arguments.push_back(parameter.name);
  for (const Array& array : kernel.arrays) arguments.push_back(pointers_.Of(*array.buffer));
  return CallText(definitions_.OfKernel(kernel, step, ShouldInline(kernel, is_in_loop_)),
                  arguments);
}

void CallPrinter::PrintKernel(const Step& step, int64_t tile_count) {
  const Kernel kernel = BuildKernel(program_, step, tile_count);
  const std::string call = KernelCall(kernel, step) + ";";
  if (kernel.task_count == 1) return out_.Line(call);
  code_.is_parallel = true;
  out_.Open("context.workers.RunRanges(" + std::to_string(kernel.task_count) +
            ", [&](size_t first_task, size_t end_task)");
  out_.Line(call);
  out_.Close("});");
}

// Where the current tile of a product finds its part of an array, of which `offset` is an
// element.
std::string CallPrinter::TileAddress(const Step& product, int64_t tile_count, Value value,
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

void CallPrinter::PrintBlockedCall(const Step& step, const Step* tiles, const std::string& function,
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

  const Kernel epilogue = BuildEpilogue(program_, step);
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

void CallPrinter::PrintProduct(const Step& step, const Step* tiles) {
  const int64_t tile_count = tiles != nullptr ? tiles->tile_count : 1;
  const MatrixProduct product = *AsProduct(step.op());
  const runtime::GemmStrategy strategy =
      step.table != nullptr ? runtime::GemmStrategy::kPrepacked : product.Strategy(tile_count);
  code_.runtime_headers.insert(runtime::GemmHeader(strategy));
  PrintBlockedCall(
      step, tiles,
      std::string("rt::Gemm<rt::GemmStrategy::") + runtime::GemmStrategyName(strategy) + ">",
      definitions_.OfShape("rt::GemmShape", Initializer(product.Shape(tile_count)), step.op()));
}

void CallPrinter::PrintPreparation(const Step& step) {
  if (step.kind == Kind::kRoutine) {
    Routine routine = llvm::cantFail(DescribeRoutine(step.op()));
    routine.settings.push_back(Bytes(step.table));
    return out_.Line(CallText("rt::" + routine.table_function, routine.settings) + ";");
  }
  if (step.kind == Kind::kConvolution) {
    const Convolution convolution = ConvolutionOf(step);
    const StridedView& kernel = convolution.kernel;
    return out_.Line(
        CallText(
            "rt::PackConvWeights<" + StorageTypeName(convolution.accumulator) + ">",
            {definitions_.OfShape("rt::ConvShape", Initializer(convolution.shape), step.op()),
             OffsetText(Pointer(kernel.value), std::to_string(kernel.offset)), Bytes(step.table)}) +
        ";");
  }
  const MatrixProduct product = *AsProduct(step.op());
  const std::string types =
      StorageTypeName(product.a.value.shape().type()) + ", " + StorageTypeName(product.accumulator);
  out_.Line(CallText("rt::PackGemmWeights<" + types + ">",
                     {definitions_.OfShape("rt::GemmShape",
                                           Initializer(product.Shape(step.tile_count)), step.op()),
                      OffsetText(Pointer(product.b.value), std::to_string(product.b.offset)),
                      Bytes(step.table)}) +
            ";");
}

void CallPrinter::PrintConvolution(const Step& step) {
  code_.runtime_headers.insert(runtime::kConvHeader);
  PrintBlockedCall(
      step, nullptr, "rt::Convolve",
      definitions_.OfShape("rt::ConvShape", Initializer(ConvolutionOf(step).shape), step.op()));
}

std::string CallPrinter::RoutinePointer(Value value) {
  if (!IsComplex(value.shape().type())) return Pointer(value);
  code_.runtime_headers.insert("runtime/ops/complex.h");
  return CallText("rt::AsComplex", Pointer(value));
}

void CallPrinter::PrintRoutine(const Step& step) {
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
        KernelCall(BuildComparator(program_, step), step) + "; }");
  } else {
    if (routine.takes_random_state) arguments.emplace_back("context.random_state");
    for (const Read& read : step.reads) arguments.push_back(RoutinePointer(read.value));
  }
  for (Value value : step.writes) arguments.push_back(RoutinePointer(value));
  arguments.push_back(Bytes(step.scratch));
  out_.Line(CallText("rt::" + routine.function, arguments) + ";");
}

void CallPrinter::PrintCopy(const Buffer& source, const Buffer& target) {
  const std::string to = pointers_.Of(target);
  if (source.literal != nullptr && source.element_count == 1 && !IsComplex(source.type) &&
      BitWidth(source.type) >= 32) {
    code_.runtime_headers.insert("runtime/ops/lanes-inl.h");
    return out_.Line(to + "[0] = " + ScalarText(source.type, source.literal->GetBits(0)) + ";");
  }
  const std::string from = pointers_.Of(source);
  if (target.part_count() == 1) return out_.Line(to + "[0] = " + from + "[0];");
  code_.runtime_headers.insert("runtime/ops/copy.h");
  const std::string count = std::to_string(target.part_count());
  if (target.element_count <= kMaxTinyElements)
    return out_.Line(CallText("rt::CopyEach<" + count + ">", {from, to}) + ";");
  out_.Line((source.MayOverlap(target) ? "if (" + from + " != " + to + ") " : "") +
            CallText("rt::Copy", {from, count, to}) + ";");
}

}  // namespace hlo2cpp
