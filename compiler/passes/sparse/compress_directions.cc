#include "compiler/passes/sparse/compress_directions.h"

#include <utility>
#include <vector>

#include "compiler/cost/cost_model.h"
#include "compiler/hlo/graph/value.h"
#include "compiler/index/element_map.h"
#include "compiler/index/reach.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/analysis/sparsity.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/sparse/coloring.h"
#include "compiler/passes/sparse/directions.h"
#include "compiler/passes/sparse/element_lists.h"

namespace hlo2cpp {
namespace {

// Each takes a new analysis. A module seldom has derivatives by more than a few vectors.
constexpr int kMaxCompressions = 8;
// For each of the module's instructions, how many may be visited in search of tangents.
constexpr int64_t kVisitsPerInstruction = 64;

// An element of an array with directions along `dim`: its direction, and its offset without that.
Nonzero Split(int64_t offset, const Dims& sizes, int64_t dim) {
  const int64_t stride = RowMajorStrides(sizes)[dim];
  return {offset / (stride * sizes[dim]) * stride + offset % stride, offset / stride % sizes[dim]};
}

// The elements that are computed for one direction.
double WorkOfDirection(const Computation& computation, const Directions& directions) {
  double work = 0;
  for (const auto& op : computation.instructions) {
    if (directions.Enters(*op)) {
      // Shorter loops have been unrolled.
      const double trips = op->Is(Opcode::kWhile) ? kMaxUnrolledTrips : 1;
      for (const Computation* callee : op->callees)
        work += trips * WorkOfDirection(*callee, directions);
    } else if (op->shape.is_array() && !op->operands.empty() && !op->Is(Opcode::kReshape) &&
               !op->Is(Opcode::kGetTupleElement)) {
      if (const std::optional<int64_t> dim = directions.Of(*op)) {
        work += static_cast<double>(op->shape.element_count().value()) /
                static_cast<double>(op->shape.dim(*dim).value()) *
                static_cast<double>(Product(ReductionSizes(*op)).value());
      }
    }
  }
  return work;
}

// Nothing unless it would pay.
std::optional<Coloring> ColorDirections(const Computation& computation,
                                        const Directions& directions, int64_t count,
                                        const Sparsity& sparsity) {
  std::vector<Nonzero> nonzeros;
  int64_t first_row = 0;
  for (const Instruction* exit : directions.exits()) {
    const Pattern pattern = sparsity.Of(*exit);
    if (pattern.is_dense() || static_cast<int64_t>(nonzeros.size()) > kMaxListedElements)
      return std::nullopt;
    for (const int64_t offset : pattern.offsets()) {
      nonzeros.push_back(Split(offset, exit->shape.dims().values(), *directions.Of(*exit)));
      nonzeros.back().row += first_row;
    }
    first_row += exit->shape.element_count().value() / count;
  }
  std::optional<Coloring> coloring = ColorColumns(nonzeros, count, count / 2);
  if (!coloring || nonzeros.empty()) return std::nullopt;
  const double saved =
      WorkOfDirection(computation, directions) * static_cast<double>(count - coloring->count);
  // A nonzero is gathered and scattered, in the time of several whole vectors' arithmetic.
  return saved > 2 * kLaneAccessCost * static_cast<double>(nonzeros.size()) ? coloring
                                                                            : std::nullopt;
}

// Gives each tangent a compressed copy, and each exit's readers the whole again.
class Compressor {
 public:
  Compressor(Module& module, const Directions& directions, const Coloring& coloring,
             const Seeds& seeds, const Sparsity& sparsity)
      : module_(module),
        directions_(directions),
        coloring_(coloring),
        seeds_(seeds),
        sparsity_(sparsity) {}

  // `caller` is the loop or conditional that the tangents enter it through, if they do.
  void Compress(Computation& computation, const Instruction* caller = nullptr) {
    Builder builder(computation);
    for (auto& op : std::exchange(computation.instructions, {})) {
      builder.set_origin(op->origin);
      const bool is_tangent =
          op->shape.is_array() && directions_.Of(*op) && seeds_.count(op.get()) == 0;
      if (!is_tangent) {
        PassOperands(builder, *op, caller);
        computation.instructions.push_back(std::move(op));
        continue;
      }
      Instruction* copy = compressed_[op.get()] = CopyCompressed(builder, *op);
      if (const auto* parameter = op->GetIf<ParameterNumber>())
        computation.parameters[parameter->number] = copy;
      replaced_.push_back(std::move(op));
    }
  }

 private:
  Instruction* CopyCompressed(Builder& builder, const Instruction& tangent) {
    const int64_t dim = *directions_.Of(tangent);
    Instruction copy = tangent;
    copy.shape = Shortened(tangent.shape, dim);
    if (auto* bounds = std::get_if<SliceBounds>(&copy.attributes))
      bounds->limits[dim] = coloring_.count;
    for (size_t i = 0; i < tangent.operands.size() && !tangent.Is(Opcode::kGetTupleElement); ++i) {
      const std::optional<int64_t> carried = CarriedDim(tangent, i, ReachOf(tangent, i)[dim], dim);
      copy.operands[i] = Pass(builder, *tangent.operand(i), carried);
      if (tangent.Is(Opcode::kGather) && i == 0) {
        Extent& slice_size = std::get<IndexingDims>(copy.attributes).slice_sizes[*carried];
        slice_size = Min(slice_size, coloring_.count);
      }
    }
    return builder.Clone(copy, copy.operands);
  }

  // For an op that is no tangent itself.
  void PassOperands(Builder& builder, Instruction& op, const Instruction* caller) {
    const bool is_entered = directions_.Enters(op);
    for (int i = 0; i < static_cast<int>(op.operands.size()) && !op.Is(Opcode::kGetTupleElement);
         ++i) {
      std::optional<int64_t> dim;
      if (op.Is(Opcode::kTuple) && caller != nullptr) dim = directions_.Of(*caller, i);
      if (is_entered)
        dim = op.Is(Opcode::kWhile) ? directions_.Of(op, i) : directions_.Of(*op.operand(i));
      op.operands[i] = Pass(builder, *op.operand(i), dim);
    }
    if (op.Is(Opcode::kTuple)) op.shape = TupleShapeOf(op.operands);
    if (!is_entered) return;
    for (Computation* callee : op.callees) Compress(*callee, &op);
    op.shape = op.callees.back()->root->shape;
  }

  // An operand, compressed along `dim`, or whole if there is none.
  Instruction* Pass(Builder& builder, Instruction& operand, std::optional<int64_t> dim) {
    if (!dim)
      return compressed_.count(&operand) != 0 && seeds_.count(&operand) == 0
                 ? Whole(builder, operand)
                 : &operand;
    // Zeros and coefficients are the same for every direction, so any will do.
    if (!directions_.Of(operand)) return builder.SliceDim(&operand, *dim, 0, coloring_.count);
    Instruction*& compressed = compressed_[&operand];
    if (compressed == nullptr) compressed = builder.Constant(SumOfColors(operand, *dim));
    return compressed;
  }

  Literal SumOfColors(const Instruction& seed, int64_t dim) const {
    Literal sum(Shortened(seed.shape, dim));
    const Pattern nonzeros = seeds_.lookup(&seed);
    for (const int64_t offset : nonzeros.offsets()) {
      const int64_t place = CompressedOffset(offset, seed.shape, dim);
      sum.SetFloat(place, sum.GetFloat(place) +
                              (seed.literal() != nullptr ? seed.literal()->GetFloat(offset) : 1));
    }
    return sum;
  }

  Instruction* Whole(Builder& builder, const Instruction& exit) {
    Instruction*& whole = wholes_[&exit];
    if (whole != nullptr) return whole;
    builder.set_origin(exit.origin);
    const Pattern nonzeros = sparsity_.Of(exit);
    if (nonzeros.is_empty()) return whole = builder.Splat(exit.shape, 0);
    Offsets sources;
    for (const int64_t offset : nonzeros.offsets())
      sources.push_back(CompressedOffset(offset, exit.shape, *directions_.Of(exit)));
    Instruction* elements = GatherElements(builder, compressed_.lookup(&exit), sources);
    return whole = ScatterElements(module_, builder, elements, nonzeros.offsets(), exit.shape);
  }

  Shape Shortened(const Shape& shape, int64_t dim) const {
    Extents sizes = shape.dims();
    sizes[dim] = coloring_.count;
    return shape.WithDims(sizes);
  }

  int64_t CompressedOffset(int64_t offset, const Shape& whole, int64_t dim) const {
    Dims position = PositionAt(offset, whole.dims().values());
    position[dim] = coloring_.colors[position[dim]];
    return OffsetAt(position, Shortened(whole, dim).dims().values());
  }

  Module& module_;
  const Directions& directions_;
  const Coloring& coloring_;
  const Seeds& seeds_;
  const Sparsity& sparsity_;
  ValueMap compressed_;
  ValueMap wholes_;
  std::vector<std::unique_ptr<Instruction>>
      replaced_;  // The analyses know them by their addresses.
};

// The ways to read the seeds in a computation and in those that it runs, longest first.
using Choices = llvm::DenseMap<const Computation*, std::vector<SeedChoice>>;
Choices ListChoices(const Module& module, const Seeds& seeds) {
  Choices choices;
  for (const auto& computation : module.computations) {
    std::vector<SeedChoice> found;
    for (const auto& op : computation->instructions) {
      for (const Computation* callee : op->callees) llvm::append_range(found, choices[callee]);
      if (seeds.count(op.get()) == 0) continue;
      for (const int64_t dim : {0, 1})
        found.push_back({dim, op->shape.dim(dim).value(), op->literal() != nullptr});
    }
    llvm::sort(found, [](SeedChoice a, SeedChoice b) {
      return std::tie(b.count, a.are_literals, a.dim) < std::tie(a.count, b.are_literals, b.dim);
    });
    found.erase(std::unique(found.begin(), found.end()), found.end());
    found.resize(std::min<size_t>(found.size(), kMaxCandidates));
    choices[computation.get()] = std::move(found);
  }
  return choices;
}

bool CompressOnce(Module& module) {
  const Seeds seeds = FindSeeds(module);
  if (seeds.empty()) return false;
  const Sparsity sparsity(module);
  const Choices choices = ListChoices(module, seeds);
  int64_t budget = 0;
  for (const auto& computation : module.computations)
    budget += kVisitsPerInstruction * static_cast<int64_t>(computation->instructions.size());
  // Callers first, so that tangents stay compressed for as far as they can.
  for (const auto& computation : llvm::reverse(module.computations)) {
    for (const SeedChoice choice : choices.find(computation.get())->second) {
      if (budget <= 0) return false;
      const Directions directions(*computation, seeds, choice, sparsity, budget);
      const std::optional<Coloring> coloring =
          ColorDirections(*computation, directions, choice.count, sparsity);
      if (!coloring) continue;
      Compressor(module, directions, *coloring, seeds, sparsity).Compress(*computation);
      RemoveDeadCode(module);
      return true;
    }
  }
  return false;
}

}  // namespace

bool CompressDirections(Module& module) {
  int compressions = 0;
  while (compressions < kMaxCompressions && CompressOnce(module)) ++compressions;
  return compressions > 0;
}

}  // namespace hlo2cpp
