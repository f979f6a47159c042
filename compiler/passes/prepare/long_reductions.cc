#include "compiler/passes/prepare/long_reductions.h"

#include <algorithm>
#include <optional>

#include "compiler/cost/cost_model.h"
#include "compiler/passes/analysis/reducers.h"

namespace hlo2cpp {
namespace {

// A block of f32 gets its share of the first cache. A reduction is done in blocks once their sums
// would fill a vector.
constexpr int64_t kTermsPerBlock = Machine().l1_bytes / kLiveArrays / 4;
constexpr int64_t kMinSplitTerms = kVectorLanes * kTermsPerBlock;

struct Blocks {
  int64_t dim;  // The outermost that is reduced and longer than 1.
  int64_t size;
};

// `dims` ascend. Gives nothing if one level is best.
std::optional<Blocks> PlanBlocks(const Shape& input, const Dims& dims) {
  const Dims sizes = input.dims().max();
  const int64_t terms = Product(Pick(sizes, dims));
  if (terms < kMinSplitTerms) return std::nullopt;
  const int64_t dim = *llvm::find_if(dims, [&](int64_t each) { return sizes[each] > 1; });
  const int64_t best = std::max<int64_t>(kTermsPerBlock / (terms / sizes[dim]), 1);
  // A tail keeps the terms from sharing tiles with their sums. A length that is chosen at run time
  // has few divisors, so shorter blocks are accepted to avoid one.
  const int64_t too_short = input.dim(dim).is_static() ? 3 * best / 4 : best / 4;
  for (int64_t size = best; size > too_short; --size) {
    if (IsMultiple(input.dim(dim), size)) return Blocks{dim, size};
  }
  return Blocks{dim, best};
}

class TreeBuilder {
 public:
  TreeBuilder(Module& module, Builder& builder, Opcode monoid, ElementType type)
      : builder_(builder),
        monoid_(monoid),
        reducer_(AddBinaryCallee(module, builder.computation(), monoid, type)),
        identity_(builder.Constant(IdentityOf(monoid, type))) {}

  Instruction* Reduce(Instruction* input, Instruction* initial, const Dims& dims) {
    const std::optional<Blocks> plan = PlanBlocks(input->shape, dims);
    if (!plan) return builder_.Reduce(input, initial, dims, &reducer_);
    const auto [dim, size] = *plan;
    const Extent length = input->shape.dim(dim);
    const Extent count = FloorDiv(length, size), whole = count * size;
    Extents sizes = input->shape.dims();
    sizes[dim] = size;
    sizes.insert(sizes.begin() + dim, count);
    Dims within;
    Dims across;
    for (int64_t each : dims) {
      if (each <= dim) across.push_back(each);
      if (each >= dim) within.push_back(each + 1);
    }
    Instruction* blocks = builder_.Reshape(builder_.SliceDim(input, dim, 0, whole), sizes);
    Instruction* result = Reduce(Reduce(blocks, identity_, within), initial, across);
    if (whole == length) return result;
    Instruction* rest =
        builder_.Reduce(builder_.SliceDim(input, dim, whole, length), identity_, dims, &reducer_);
    return builder_.Elementwise(monoid_, {result, rest});
  }

 private:
  Builder& builder_;
  Opcode monoid_;
  Computation& reducer_;
  Instruction* identity_;
};

}  // namespace

Instruction* SplitLongReduction(Module& module, Builder& builder, const Instruction& op) {
  if (!op.Is(Opcode::kReduce) || !op.shape.is_array() || op.type() == ElementType::kPred)
    return nullptr;
  const std::optional<Opcode> monoid = MonoidOf(*op.callees[0], 0);
  Dims dims = op.dimensions();
  llvm::sort(dims);
  if (!monoid || !PlanBlocks(op.operand(0)->shape, dims)) return nullptr;
  const ElementType type = IsNarrowFloat(op.type()) ? ElementType::kF32 : op.type();
  TreeBuilder tree(module, builder, *monoid, type);
  Instruction* initial = builder.Convert(op.operand(1), type);
  Instruction* result = tree.Reduce(builder.Convert(op.operand(0), type), initial, dims);
  return builder.Convert(result, op.type());
}

}  // namespace hlo2cpp
