#include "compiler/passes/optimize/features_last.h"

#include <utility>

#include "compiler/passes/analysis/dimensions.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/reducers.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/convolutions.h"

namespace hlo2cpp {
namespace {

using Instructions = llvm::DenseSet<const Instruction*>;

constexpr int64_t kMinFeatures = kVectorLanes / 2;  // Fewer would leave most lanes idle.

// The permutation from [batch, features, pixels...] to [batch, pixels..., features].
Dims ToLast(int64_t rank) { return SortingOrder(FeaturesLastDims(rank)); }

bool IsTransposeBy(const Instruction& op, Dims (*order)(int64_t)) {
  return op.Is(Opcode::kTranspose) && op.shape.rank() > 2 &&
         op.dimensions() == order(op.shape.rank());
}

bool HasFeaturesFirst(const Instruction& op) {
  if (!op.Is(Opcode::kConvolution) || op.shape.rank() < 3) return false;
  const auto& dims = op.Get<ConvolutionDims>();
  return dims.output == AllDims(op.shape.rank()) && dims.batch_groups == 1 &&
         op.shape.dim(1).max() >= kMinFeatures;
}

// Whether it does the same to arrays whose dimensions are in another order.
bool SuitsAnyOrder(const Instruction& op) {
  return op.shape.is_array() && op.shape.rank() > 2 && !IsComplex(op.type()) &&
         !op.Is(Opcode::kReal) && !op.Is(Opcode::kImag) &&
         (WorksOnElements(op) || op.Is(Opcode::kConcatenate) || op.Is(Opcode::kPad) ||
          op.Is(Opcode::kSlice) ||
          (op.Is(Opcode::kReduceWindow) && MonoidOf(*op.callees[0], 0).has_value()));
}

// A sum or a maximum of each feature, which leaves the order of the other dimensions alone.
bool IsPooling(const Instruction& op) {
  if (!op.Is(Opcode::kReduce) || !op.shape.is_array() || !MonoidOf(*op.callees[0], 0)) return false;
  const int64_t rank = op.operand(0)->shape.rank();
  return llvm::all_of(OtherDims(rank, op.dimensions()), [](int64_t dim) { return dim < 2; }) &&
         !llvm::is_contained(op.dimensions(), 1);
}

Attributes WithFeaturesLast(const Instruction& op) {
  const Dims order = ToLast(op.shape.rank());
  if (op.Is(Opcode::kConcatenate))
    return Dimensions{Pick(FeaturesLastDims(op.shape.rank()), op.dimensions())};
  if (const auto* pad = op.GetIf<Padding>())
    return Padding{Pick(pad->low, order), Pick(pad->high, order), Pick(pad->interior, order)};
  if (const auto* slice = op.GetIf<SliceBounds>()) {
    return SliceBounds{Pick(slice->starts, order), Pick(slice->limits, order),
                       Pick(slice->strides, order)};
  }
  if (const auto* window = op.GetIf<Window>()) {
    Window moved;
    for (const int64_t dim : order) moved.dims.push_back(window->dims[dim]);
    return moved;
  }
  return op.attributes;
}

class FeatureMover {
 public:
  explicit FeatureMover(const Computation& computation) {
    for (const auto& op : llvm::reverse(computation.instructions)) {
      const bool passes_on = SuitsAnyOrder(*op);
      if (op->Is(Opcode::kConvolution)) convolved_.insert(op->operand(0));
      if (op->Is(Opcode::kConvolution) || IsPooling(*op) || IsTransposeBy(*op, ToLast))
        wanted_.insert(op->operand(0));
      for (Instructions* set : {&convolved_, &wanted_}) {
        if (passes_on && set->contains(op.get()))
          set->insert(op->operands.begin(), op->operands.end());
      }
    }
  }

  Instruction* Move(Builder& builder, const Instruction& op) {
    if (HasFeaturesFirst(op)) return MoveInConvolution(builder, op);
    if (IsPooling(op) && moved_.contains(op.operand(0))) {
      Dims dims = Pick(op.operand(0)->dimensions(), op.dimensions());
      llvm::sort(dims);
      return builder.Reduce(op.operand(0)->operand(0), op.operand(1), dims, op.callees[0]);
    }
    if (!SuitsAnyOrder(op) || !ShouldSinkThrough(op)) return nullptr;
    llvm::SmallVector<Instruction*, 3> operands;
    for (Instruction* operand : op.operands) {
      operands.push_back(operand->shape.rank() == 0 ? operand
                         : IsTransposeBy(*operand, FeaturesLastDims)
                             ? operand->operand(0)
                             : builder.Transpose(operand, ToLast(op.shape.rank())));
    }
    return Restore(builder, op, operands, WithFeaturesLast(op));
  }

 private:
  bool ShouldSinkThrough(const Instruction& op) const {
    const auto is_moved = [&](const Instruction* operand) { return moved_.contains(operand); };
    const auto is_last = [](const Instruction* operand) {
      return IsTransposeBy(*operand, FeaturesLastDims);
    };
    if (convolved_.contains(&op)) return llvm::any_of(op.operands, is_last);
    return llvm::any_of(op.operands, is_moved) &&
           (wanted_.contains(&op) || llvm::all_of(op.operands, [&](const Instruction* operand) {
              return is_last(operand) || operand->Is(Opcode::kBroadcast) ||
                     operand->shape.rank() == 0;
            }));
  }

  Instruction* MoveInConvolution(Builder& builder, const Instruction& op) {
    ConvolutionDims dims = op.Get<ConvolutionDims>();
    Instruction *input = op.operand(0), *kernel = op.operand(1);
    const bool is_loops = !IsRuntimeConvolution(op);
    // The runtime can put features first as it finishes each block, while that is in cache.
    if (!wanted_.contains(&op) && !(moved_.contains(input) && (is_loops || IsPointwise(dims))))
      return nullptr;
    dims.output = FeaturesLastDims(op.shape.rank());
    if (is_loops) {  // Their vectors run along the features of all three arrays.
      input = builder.Transpose(input, Pick(dims.input, ToLast(op.shape.rank())));
      dims.input = dims.output;
      kernel = builder.Transpose(kernel, PutTapsFirst(dims));
    }
    return Restore(builder, op, {input, kernel}, dims);
  }

  // `op` with its features last, and then moved back.
  Instruction* Restore(Builder& builder, const Instruction& op, Builder::Operands operands,
                       Attributes attributes) {
    const Shape shape = op.shape.WithDims(Pick(op.shape.dims(), ToLast(op.shape.rank())));
    Instruction* restored = builder.Transpose(
        builder.Add(op.opcode, shape, operands, std::move(attributes), op.callees),
        FeaturesLastDims(shape.rank()));
    moved_.insert(restored);
    return restored;
  }

  // The arrays that reach a convolution through ops that suit any order, and those that reach any
  // op that wants features last.
  Instructions convolved_, wanted_;
  Instructions moved_;  // The transposes that this has made.
};

}  // namespace

bool MoveFeaturesLast(Module& module) {
  bool changed = false;
  for (const auto& computation : module.computations) {
    if (llvm::count_if(llvm::make_pointee_range(computation->instructions), HasFeaturesFirst) < 2)
      continue;
    FeatureMover mover(*computation);
    changed |= Rewrite(*computation,
                       [&](Builder& builder, Instruction& op) { return mover.Move(builder, op); });
  }
  return changed;
}

}  // namespace hlo2cpp
