#include "compiler/routines/softmax_dot.h"

#include <algorithm>
#include "compiler/cost/cost_model.h"
#include "compiler/routines/products.h"
#include "compiler/routines/runtime_shapes.h"
#include "runtime/attention/plan.h"

namespace hlo2cpp {
namespace {

// `a` has the strides of the left operand.
RuntimeShape<runtime::GemmShape> ShapeOf(const Extents& scores, const Extents& a,
                                         const StridedView& rhs, int64_t depth_dim) {
  const Extent m = scores[1], n = rhs.sizes[3 - depth_dim];
  return GemmShapeOf({scores[0], m, n, rhs.sizes[depth_dim]}, a,
                     Pick(rhs.strides, {0, depth_dim, 3 - depth_dim}), {m * n, n});
}

}  // namespace

bool SuitsSoftmaxDot(const Instruction& op, size_t side, const Machine& machine) {
  if (!IsRuntimeProduct(op) || !IsFloat(op.type())) return false;
  const auto& dims = op.Get<DotDims>();
  const Shape& weights = op.operand(side)->shape;
  if (weights.type() != op.type() ||
      (side == 0 ? dims.lhs_contracting : dims.rhs_contracting)[0] != 2)
    return false;
  if (weights.dim(1).max() < static_cast<int64_t>(runtime::SoftmaxDotShape::kManyRows)) {
    // Decoding gains by skipping blocks, and its kernels take whole vectors of each value.
    const StridedView values = ViewOf(*op.operand(1 - side), op.type(), /*batch_rank=*/1);
    const int64_t width_dim = 3 - (side == 0 ? dims.rhs_contracting : dims.lhs_contracting)[0];
    return weights.dim(2).max() > static_cast<int64_t>(runtime::SoftmaxDotLayout::kColumns) &&
           values.strides[width_dim] == 1 && IsMultiple(values.sizes[width_dim], kVectorLanes);
  }
  // Fewer columns leave the micro-kernel half idle. A smaller matrix can be whole in cache.
  return 2 * op.shape.dim(side == 0 ? 2 : 1).max() > kVectorLanes &&
         kLiveArrays * (weights.dim(1) * weights.dim(2)).max() * ByteWidth(op.type()) >
             machine.l1_bytes;
}

Routine DescribeSoftmaxDot(const Instruction& op, const Instruction* product, SoftmaxFacts facts) {
  const Shape& scores = op.operand(0)->shape;
  const StridedView values = ViewOf(*op.operand(1), scores.type(), /*batch_rank=*/1);
  const auto weighing =
      ShapeOf(scores.dims(), {0, 0, 1}, values, op.Get<DotDims>().rhs_contracting[0]);
  RuntimeShape<runtime::GemmShape> scoring;
  Routine routine(op);
  routine.header = "runtime/attention/softmax_dot-inl.h";
  routine.function = "SoftmaxDot";
  routine.operands[0].generated_sizes = scores.dims();
  routine.operands[1] = {values};
  routine.flops =
      2 * static_cast<double>(scores.element_count().max()) * static_cast<double>(weighing.n);
  if (product != nullptr) {
    const auto& dims = product->Get<DotDims>();
    const StridedView queries = ViewOf(*product->operand(0), scores.type(), /*batch_rank=*/1);
    const StridedView keys = ViewOf(*product->operand(1), scores.type(), /*batch_rank=*/1);
    const int64_t depth_dim = dims.lhs_contracting[0];
    scoring = ShapeOf(scores.dims(), Pick(queries.strides, {0, 3 - depth_dim, depth_dim}), keys,
                      dims.rhs_contracting[0]);
    routine.operands.insert(routine.operands.end(), {{queries}, {keys}});
    routine.product = product;
    routine.flops +=
        2 * static_cast<double>(scores.element_count().max()) * static_cast<double>(scoring.k);
  }
  std::string flags;
  if (facts.scores_keep_nan) flags = ", /*scores_keep_nan=*/true";
  if (facts.values_are_finite)
    flags = (flags.empty() ? ", false" : flags) + ", /*values_are_finite=*/true";
  routine.shape = {"rt::SoftmaxDotShape",
                   "{/*values=*/" + ConstantOf(weighing).initializer + ", /*scores=*/" +
                       (product != nullptr ? ConstantOf(scoring).initializer : "{}") + flags + "}",
                   !weighing.is_static() || !scoring.is_static()};
  runtime::SoftmaxDotShape shape{weighing, scoring};
  // Fewer rows may be cut into larger blocks.
  if (!scores.dim(1).is_static())
    shape.values.m = std::min(shape.values.m, runtime::SoftmaxDotLayout::kMostRows);
  routine.scratch.per_worker = runtime::SoftmaxDotLayout(shape, ByteWidth(scores.type())).end;
  return routine;
}

}  // namespace hlo2cpp
