// The ops and custom calls that take as operands what their static twins have as attributes, and
// the assertions about those sizes.
#include <optional>
#include <string>
#include <utility>

#include "compiler/hlo/graph/origins.h"
#include "compiler/hlo/graph/sizes.h"
#include "compiler/hlo/verify/size_assertions.h"
#include "compiler/stablehlo/convert/array_ops.h"
#include "compiler/stablehlo/convert/op.h"

namespace hlo2cpp::stablehlo {
namespace {

Instructions ConvertAs(Op& op, llvm::StringRef twin) { return op.ConvertAs(*FindRow(twin)); }

Instructions WithResultSizes(Op& op, llvm::StringRef twin, size_t result = 0) {
  op.TakeOperandAsSizesOf(result);
  return ConvertAs(op, twin);
}

Instructions ConvertBroadcast(Op& op) { return WithResultSizes(op, "stablehlo.broadcast_in_dim"); }
Instructions ConvertIota(Op& op) { return WithResultSizes(op, "stablehlo.iota"); }
Instructions ConvertReshape(Op& op) { return WithResultSizes(op, "stablehlo.reshape"); }
Instructions ConvertRngBits(Op& op) {
  return WithResultSizes(op, "stablehlo.rng_bit_generator", /*result=*/1);
}

Instructions ConvertConvolution(Op& op) {
  op.TakeOperandsAs({"padding"});
  return ConvertAs(op, "stablehlo.convolution");
}

Instructions ConvertGather(Op& op) {
  op.TakeOperandsAs({"slice_sizes"});
  return ConvertAs(op, "stablehlo.gather");
}

Instructions ConvertPad(Op& op) {
  op.TakeOperandsAs({"edge_padding_low", "edge_padding_high", "interior_padding"});
  return ConvertAs(op, "stablehlo.pad");
}

Instructions ConvertTopK(Op& op) {
  op.TakeOperandsAs({"k"});
  return ConvertAs(op, "chlo.top_k");
}

Instructions ConvertReduceWindow(Op& op) {
  op.TakeOperandsAs(
      {"window_dimensions", "window_strides", "base_dilations", "window_dilations", "padding"});
  Window window =
      ReadWindow(op, op.Sizes("window_dimensions"), {"base_dilations", "window_dilations"});
  Computation* reducer = op.CalledComputation();
  return op.Emit(std::move(window), reducer);
}

// Element `i` of a vector, and where possible the very scalar that was put there, since passes know
// a loop's counter when they see it as an index.
Instruction* ElementOf(Op& op, Instruction* vector, int64_t i) {
  while (vector->Is(Opcode::kConcatenate) && IsStatic(*vector)) {
    Instruction* const* part = vector->operands.begin();
    for (; i >= (*part)->shape.dim(0).value(); ++part) i -= (*part)->shape.dim(0).value();
    vector = *part;
  }
  const bool repeats = vector->Is(Opcode::kReshape) || vector->Is(Opcode::kBroadcast);
  if (repeats && vector->operand(0)->shape.rank() == 0) return vector->operand(0);
  Builder& b = op.builder();
  return b.Reshape(b.SliceDim(vector, 0, i, i + 1), {});
}

// JAX writes a dynamic-slice of symbolic sizes as one from `clamp(0, starts, room)` to that plus
// the sizes. Gives nothing if the op is not of that form.
Instructions AsDynamicSlice(Op& op) {
  const SizeArithmetic& arithmetic = op.converter().arithmetic();
  const auto is = [&](const Instruction* array, const Extents& elements) {
    const std::optional<KnownArray> known = arithmetic.Find(*array);
    return known && known->elements == elements;
  };
  Instruction* operand = op.operands()[0];
  Instruction* starts = op.operands()[1];
  const Instruction* limits = op.operands()[2];
  const size_t rank = operand->shape.rank();
  if (starts->shape.dims() != Extents{operand->shape.rank()} || !limits->Is(Opcode::kAdd) ||
      limits->operands.size() != 2 || !llvm::is_contained(limits->operands, starts) ||
      !is(op.operands()[3], Extents(rank, Extent(1))))
    return {};
  const std::optional<KnownArray> sizes =
      arithmetic.Find(*limits->operand(limits->operand(0) == starts ? 1 : 0));
  if (!sizes || !op.SetResultSizes(0, sizes->elements)) return {};

  Extents room = operand->shape.dims();
  for (auto [left, size] : llvm::zip(room, sizes->elements)) left -= size;
  if (starts->Is(Opcode::kClamp) && is(starts->operand(0), Extents(rank)) &&
      is(starts->operand(2), room))
    starts = starts->operand(1);  // A dynamic-slice clamps them itself.
  Instructions operands = {operand};
  for (const int64_t i : AllDims(operand->shape.rank()))
    operands.push_back(ElementOf(op, starts, i));
  return {
      op.builder().Add(Opcode::kDynamicSlice, operand->shape.WithDims(sizes->elements), operands)};
}

Instructions ConvertSlice(Op& op) {
  if (!op.MapsArrays(4)) return {};
  const std::optional<KnownArray> starts = op.converter().arithmetic().Find(*op.operands()[1]);
  if (op.converter().has_dynamic_sizes() && !(starts && starts->is_plain)) {
    if (Instructions results = AsDynamicSlice(op); !results.empty()) return results;
  }
  op.TakeOperandsAs({"start_indices", "limit_indices", "strides"});
  return ConvertAs(op, "stablehlo.slice");
}

// What a predicate asks of the sizes, if it is known.
std::optional<SizeAssertion> AssertionOf(const Instruction& predicate,
                                         const SizeArithmetic& arithmetic) {
  const std::optional<Extent> holds = arithmetic.FindScalar(predicate);
  if (!holds) return std::nullopt;
  const auto* comparison = predicate.GetIf<Comparison>();
  if (comparison == nullptr) return SizeAssertion{1, *holds};
  const Extent a = *arithmetic.FindScalar(*predicate.operand(0));
  const Extent b = *arithmetic.FindScalar(*predicate.operand(1));
  // clang-format off
  switch (comparison->direction) {
    case Direction::kEq: return SizeAssertion{a, b, /*is_equality=*/true};
    case Direction::kLt: return SizeAssertion{a + 1, b};
    case Direction::kLe: return SizeAssertion{a, b};
    case Direction::kGt: return SizeAssertion{b + 1, a};
    case Direction::kGe: return SizeAssertion{b, a};
    default:             return SizeAssertion{1, *holds};
  }
  // clang-format on
}

Instructions ConvertAssertion(Op& op) {
  const llvm::StringRef message =
      op.Find("error_message") != nullptr ? op.String("error_message") : "";
  if (!op.Require(!op.operands().empty(), "to 'shape_assertion' needs a predicate")) return {};
  std::optional<SizeAssertion> assertion =
      AssertionOf(*op.operands()[0], op.converter().arithmetic());
  if (!op.Require(assertion.has_value(),
                  "to 'shape_assertion' has a predicate that does not follow from the sizes alone"))
    return {};
  // The rest of JAX's message is long, and has placeholders.
  const llvm::StringRef constraint =
      message.split("symbolic shape constraint ").second.split(". Expected").first;
  assertion->reason = constraint.empty()
                          ? ReasonFor("shape assertion", op.origin())
                          : "for the constraint " + constraint.take_front(kMaxOriginLength).str();
  op.Require(!IsLess(assertion->rhs, assertion->lhs) &&
                 !(assertion->is_equality && IsLess(assertion->lhs, assertion->rhs)),
             "to 'shape_assertion' fails at all sizes: ", message::Quoted{message});
  op.converter().assertions().Add(std::move(*assertion));
  return {};
}

constexpr Row kDynamicOps[] = {
    {"stablehlo.dynamic_broadcast_in_dim", Opcode::kBroadcast, ConvertBroadcast},
    {"stablehlo.dynamic_conv", Opcode::kConvolution, ConvertConvolution},
    {"stablehlo.dynamic_gather", Opcode::kGather, ConvertGather},
    {"stablehlo.dynamic_iota", Opcode::kIota, ConvertIota},
    {"stablehlo.dynamic_pad", Opcode::kPad, ConvertPad},
    {"stablehlo.dynamic_reshape", Opcode::kReshape, ConvertReshape},
    {"stablehlo.real_dynamic_slice", Opcode::kSlice, ConvertSlice},
};

constexpr Row kDynamicCalls[] = {
    {"shape_assertion", Opcode::kCustomCall, ConvertAssertion},
    {"stablehlo.dynamic_reduce_window", Opcode::kReduceWindow, ConvertReduceWindow},
    {"stablehlo.dynamic_rng_bit_generator", Opcode::kRngBitGenerator, ConvertRngBits},
    {"stablehlo.dynamic_top_k", Opcode::kTopK, ConvertTopK},
};

}  // namespace

llvm::ArrayRef<Row> DynamicOpRows() { return kDynamicOps; }
llvm::ArrayRef<Row> DynamicCallRows() { return kDynamicCalls; }

}  // namespace hlo2cpp::stablehlo
