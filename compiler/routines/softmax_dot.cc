#include "compiler/routines/softmax_dot.h"

#include "compiler/cost/cost_model.h"
#include "compiler/routines/products.h"
#include "compiler/routines/runtime_shapes.h"
#include "runtime/attention/plan.h"

namespace hlo2cpp {
namespace {

// With the strides of one right operand.
runtime::GemmShape ShapeOf(const Dims& scores, const StridedView& rhs, int64_t depth_dim) {
  const auto size = [](int64_t value) { return static_cast<size_t>(value); };
  const size_t m = size(scores[1]), n = size(rhs.sizes[3 - depth_dim]);
  return {size(scores[0]),
          m,
          n,
          size(rhs.sizes[depth_dim]),
          {0, 0, 1},
          {size(rhs.strides[0]), size(rhs.strides[depth_dim]), size(rhs.strides[3 - depth_dim])},
          {m * n, n}};
}

}  // namespace

bool SuitsSoftmaxDot(const Instruction& op, size_t side, const Machine& machine) {
  if (!IsRuntimeProduct(op) || !IsFloat(op.type())) return false;
  const auto& dims = op.Get<DotDims>();
  const Shape& weights = op.operand(side)->shape;
  if (weights.type() != op.type() ||
      (side == 0 ? dims.lhs_contracting : dims.rhs_contracting)[0] != 2)
    return false;
  if (weights.dim(1) < static_cast<int64_t>(runtime::SoftmaxDotShape::kManyRows)) {
    // Decoding gains by skipping blocks, and its kernels take whole vectors of each value.
    const StridedView values = ViewOf(*op.operand(1 - side), op.type(), /*batch_rank=*/1);
    const int64_t width_dim = 3 - (side == 0 ? dims.rhs_contracting : dims.lhs_contracting)[0];
    return weights.dim(2) > static_cast<int64_t>(runtime::SoftmaxDotLayout::kColumns) &&
           values.strides[width_dim] == 1 && values.sizes[width_dim] % kVectorLanes == 0;
  }
  // Fewer columns leave the micro-kernel half idle. A smaller matrix can be whole in cache.
  return 2 * op.shape.dim(side == 0 ? 2 : 1) > kVectorLanes &&
         kLiveArrays * weights.byte_count() / weights.dim(0) > machine.l1_bytes;
}

Routine DescribeSoftmaxDot(const Instruction& op, const Instruction* product, SoftmaxFacts facts) {
  const Shape& scores = op.operand(0)->shape;
  const StridedView values = ViewOf(*op.operand(1), scores.type(), /*batch_rank=*/1);
  runtime::SoftmaxDotShape shape{
      ShapeOf(scores.dims(), values, op.Get<DotDims>().rhs_contracting[0]), {}};
  Routine routine(op);
  routine.header = "runtime/attention/softmax_dot-inl.h";
  routine.function = "SoftmaxDot";
  routine.operands[0].generated_sizes = scores.dims();
  routine.operands[1] = {values};
  routine.flops =
      2 * static_cast<double>(scores.element_count()) * static_cast<double>(shape.values.n);
  if (product != nullptr) {
    const auto& dims = product->Get<DotDims>();
    const StridedView queries = ViewOf(*product->operand(0), scores.type(), /*batch_rank=*/1);
    const StridedView keys = ViewOf(*product->operand(1), scores.type(), /*batch_rank=*/1);
    const int64_t depth_dim = dims.lhs_contracting[0];
    shape.scores = ShapeOf(scores.dims(), keys, dims.rhs_contracting[0]);
    shape.scores.a = {static_cast<size_t>(queries.strides[0]),
                      static_cast<size_t>(queries.strides[3 - depth_dim]),
                      static_cast<size_t>(queries.strides[depth_dim])};
    routine.operands.insert(routine.operands.end(), {{queries}, {keys}});
    routine.product = product;
    routine.flops +=
        2 * static_cast<double>(scores.element_count()) * static_cast<double>(shape.scores.k);
  }
  std::string flags;
  if (facts.scores_keep_nan) flags = ", /*scores_keep_nan=*/true";
  if (facts.values_are_finite)
    flags = (flags.empty() ? ", false" : flags) + ", /*values_are_finite=*/true";
  routine.shape = {"rt::SoftmaxDotShape",
                   "{/*values=*/" + Initializer(shape.values) + ", /*scores=*/" +
                       (product != nullptr ? Initializer(shape.scores) : "{}") + flags + "}"};
  routine.scratch.per_worker = runtime::SoftmaxDotLayout(shape, ByteWidth(scores.type())).end;
  return routine;
}

}  // namespace hlo2cpp
