#include "compiler/lower/kernels.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "compiler/hlo/graph/names.h"
#include "compiler/lower/elements.h"
#include "compiler/lower/kernel_records.h"
#include "compiler/lower/reductions.h"
#include "compiler/lower/starts.h"
#include "compiler/passes/analysis/reducers.h"

namespace hlo2cpp {
namespace {

using Indices = llvm::ArrayRef<Index>;
using Order = ir::For::Order;
using Form = LoopStep::Form;

// The runtime starts the blocks of a product at multiples of this.
constexpr int64_t kBlockColumns = 16;

// Stores wait until everything is loaded, so that a result may take the place of an operand.
class PendingStores {
 public:
  PendingStores(ElementBuilder& elements, const Step& step)
      : elements_(elements), writes_(step.writes.begin(), step.writes.end()) {}

  void AddElement(const Instruction& op, Indices position) {
    const Scalars element = elements_.Element(op, position);
    for (int result = 0; result < ResultCount(op); ++result) {
      if (!writes_.contains({&op, result})) continue;
      stores_.emplace_back(Value{&op, result}, Position(position.begin(), position.end()),
                           op.shape.is_tuple() ? Scalars{element[result]} : element);
    }
  }

  void AddUpdate(const Instruction& op, Indices starts, Indices position) {
    Position target(starts.begin(), starts.end());
    for (size_t dim = 0; dim < target.size(); ++dim) target[dim] = target[dim] + position[dim];
    stores_.emplace_back(Value{&op}, target, elements_.Element(*op.operand(1), position));
  }

  void Flush() {
    for (const auto& [value, position, parts] : stores_) elements_.Store(value, position, parts);
    stores_.clear();
  }

 private:
  ElementBuilder& elements_;
  llvm::DenseSet<Value> writes_;
  std::vector<std::tuple<Value, Position, Scalars>> stores_;
};

void LowerMapIteration(ElementBuilder& elements, const Step& step, const Index& offset) {
  PendingStores stores(elements, step);
  for (const Instruction* op : step.ops) stores.AddElement(*op, Unflatten(offset, SizesOf(*op)));
  stores.Flush();
}

void LowerUnrolled(ElementBuilder& elements, const Step& step) {
  PendingStores stores(elements, step);
  for (const Instruction* op : step.ops) {
    if (llvm::any_of(step.ties, [&](const Tie& tie) { return tie.result.op == op; })) {
      const Position starts = ClampedStarts(elements, *op, {});
      ForEachConstantPosition(op->operand(1)->shape.dims(),
                              [&](Indices position) { stores.AddUpdate(*op, starts, position); });
    } else {
      ForEachConstantPosition(SizesOf(*op),
                              [&](Indices position) { stores.AddElement(*op, position); });
    }
  }
  stores.Flush();
}

void LowerUpdate(ElementBuilder& elements, const Step& step) {
  const Instruction& op = step.op();
  const Position starts = ClampedStarts(elements, op, {});
  elements.ForEach(op.operand(1)->shape.dims(), Order::kParallel, [&](Indices position) {
    PendingStores stores(elements, step);
    stores.AddUpdate(op, starts, position);
    stores.Flush();
  });
}

// Each element gets its updates in the order of the indices.
class ScatterLowering {
 public:
  ScatterLowering(ElementBuilder& elements, const Instruction& op)
      : elements_(elements),
        op_(op),
        dims_(op.Get<IndexingDims>()),
        sizes_(op.operands.back()->shape.dims()),
        loops_(AllDims(static_cast<int64_t>(sizes_.size()))),
        position_(sizes_.size()) {
    // Row-major, except that where windows may overlap, each is finished before the next starts.
    std::stable_partition(loops_.begin(), loops_.end(),
                          [&](int64_t dim) { return !IsInWindow(dim) || !MayCollide(dim); });
    for (size_t depth = 0; depth < loops_.size(); ++depth) {
      if (!IsInWindow(loops_[depth])) starts_known_at_ = depth + 1;
    }
  }

  // A dimension of the target that no window spans may be empty at some sizes, and takes nothing.
  void Lower() {
    llvm::SmallVector<Condition> has_elements;
    for (Extent size : op_.operand(0)->shape.dims())
      if (size.min() <= 0) has_elements.push_back({size, {1, size.max()}});
    elements_.If(elements_.Holds(has_elements), [&] { LowerFrom(0); });
  }

 private:
  void LowerFrom(size_t depth) {
    if (depth != starts_known_at_) return LowerLoop(depth);
    IfStartsFit(elements_, op_, position_, [&](Position starts) {
      starts_ = std::move(starts);
      LowerLoop(depth);
    });
  }

  void LowerLoop(size_t depth) {
    if (depth == loops_.size()) return Combine();
    const int64_t dim = loops_[depth];
    const bool is_ordered = depth < starts_known_at_ && MayCollide(dim);
    elements_.For({0, sizes_[dim], is_ordered ? Order::kSequential : Order::kParallel},
                  [&](const Index& index) {
                    position_[dim] = index;
                    LowerFrom(depth + 1);
                  });
  }

  bool IsInWindow(int64_t dim) const { return llvm::is_contained(dims_.window_dims, dim); }

  // Whether updates that lie apart along `dim` may land on one element.
  bool MayCollide(int64_t dim) const {
    Position probe(sizes_.size());
    probe[dim] = Index::Variable(0, {0, 1});
    const Position target =
        OperandAccess(op_, 0, probe, Position(op_.operand(0)->shape.rank())).position;
    return llvm::none_of(OtherDims(static_cast<int64_t>(target.size()), dims_.index_map),
                         [&](int64_t fixed) { return target[fixed].Uses(0); });
  }

  void Combine() {
    const int count = ResultCount(op_);
    const Position target = OperandAccess(op_, 0, position_, starts_).position;
    Scalars arguments;
    for (int i = 0; i < count; ++i)
      arguments.push_back(elements_.Load({&op_, i}, SizesOf(op_), target)[0]);
    for (int i = 0; i < count; ++i)
      arguments.push_back(elements_.Operand(op_, count + 1 + i, position_));
    const Scalars combined = elements_.Apply(*op_.callees[0], arguments);
    for (int i = 0; i < count; ++i) elements_.Store({&op_, i}, target, combined[i]);
  }

  ElementBuilder& elements_;
  const Instruction& op_;
  const IndexingDims& dims_;
  const Extents& sizes_;
  Dims loops_;                  // The dimensions of the updates, outermost first.
  size_t starts_known_at_ = 0;  // The first loop after those that pick the indices.
  Position position_;
  Position starts_;
};

// The loops over a step's iterations: all of them, or those of a tile.
class Iterations {
 public:
  // Gives the kernel a tile's indices.
  Iterations(ir::Function& kernel, const Step& step, const std::optional<TileOfGrid>& where)
      : region_(step.region) {
    if (!where) return;
    grid_ = where->grid;
    tile_ = {kernel.AddIndexParameter("slab", where->tile.slab.bounds()),
             kernel.AddIndexParameter("first_row", where->tile.first_row.bounds()),
             kernel.AddIndexParameter("row_count", where->tile.row_count.bounds())};
  }

  const Tile& tile() const { return tile_; }

  // Visits the offsets in an array of `sizes`, and takes only the start of the dimension `skipped`.
  void ForEach(ElementBuilder& elements, const Extents& sizes, std::optional<int64_t> skipped,
               llvm::function_ref<void(const Index&)> build) const {
    Extents trips = sizes;
    if (skipped) trips[*skipped] = 1;
    const llvm::ArrayRef<Extent> inner =
        RowSizes(sizes, region_ ? region_->row_elements : Product(sizes));
    const auto build_row = [&](const Index& start) {
      elements.ForEach(llvm::ArrayRef<Extent>(trips).take_back(inner.size()), Order::kParallel,
                       [&](Indices within) { build(start + Flatten(within, inner)); });
    };
    if (!region_) return build_row(0);
    const Index first = region_->FirstRow(tile_);
    ir::For rows{first, first + region_->RowCount(grid_, tile_), Order::kParallel, {0, "row"}};
    rows.limit = region_->rows;
    if (region_->IsPartition(grid_))
      rows.multiple =
          region_->scale.common_factor() * std::gcd(grid_.rows.common_factor(), grid_.tile_rows);
    elements.For(rows, [&](const Index& row) { build_row(region_->OffsetOfRow(tile_.slab, row)); });
  }

 private:
  std::optional<Region> region_;
  TileGrid grid_{};
  Tile tile_;
};

void LowerScan(ElementBuilder& elements, const Instruction& op, const Iterations& iterations) {
  const Scan scan = *AsScan(op);
  const Extent length = SizesOf(op)[scan.dim];
  const auto side = scan.backwards ? Reducer::Side::kBefore : Reducer::Side::kAfter;
  iterations.ForEach(elements, SizesOf(op), scan.dim, [&](const Index& offset) {
    const Position start = Unflatten(offset, SizesOf(op));
    Reducer reducer(elements, op);
    const Scalars accumulators = reducer.Start();
    const bool is_plain = reducer.has_monoids() && accumulators.size() == 1;
    elements.For({0, length, is_plain ? Order::kScan : Order::kSequential},
                 [&](const Index& index) {
                   Position position = start;
                   position[scan.dim] = scan.backwards ? Index(length - 1) - index : index;
                   Scalars next;
                   for (int i = 0; i < ResultCount(op); ++i)
                     next.push_back(elements.Element(*op.operand(i), position)[0]);
                   const Scalars results = reducer.Finish(reducer.Add(accumulators, next, side));
                   for (int i = 0; i < ResultCount(op); ++i) {
                     elements.Store({&op, i}, position, results[i]);
                   }
                 });
  });
}

// Gives the kernel that `elements` has built its formula, and returns a call of it.
ir::Call Finish(ElementBuilder& elements, ir::Formula formula) {
  ir::Function& kernel = elements.builder().function();
  for (auto& [value, parameter] : formula.stored) parameter = elements.ParameterOf(value);
  kernel.formula = std::move(formula);
  return elements.parameters().MakeCall();
}

// The loops over one block of a batch of matrices, whose bounds are the kernel's indices.
class BlockLoops {
 public:
  BlockLoops(ir::Function& kernel, const Extents& sizes)
      : batch_(kernel.AddIndexParameter("batch", {0, sizes[0] - 1})),
        rows_{kernel.AddIndexParameter("row_begin", {0, sizes[1] - 1}),
              kernel.AddIndexParameter("row_end", {1, sizes[1]})},
        columns_{kernel.AddIndexParameter("column_begin", {0, sizes[2] - 1}),
                 kernel.AddIndexParameter("column_end", {1, sizes[2]})},
        sizes_(sizes) {}

  // For blocks that start at multiples of kBlockColumns.
  void AlignColumns() {
    columns_.multiple = IsMultiple(sizes_[2], kBlockColumns) ? kBlockColumns : 1;
  }

  // `build` gets an element's offset in the whole, and its position in the block.
  void Build(ElementBuilder& elements,
             llvm::function_ref<void(const Index&, Position)> build) const {
    elements.For(rows_, [&](const Index& row) {
      elements.For(columns_, [&](const Index& column) {
        build(Flatten({batch_, row, column}, sizes_), {row - rows_.begin, column - columns_.begin});
      });
    });
  }

 private:
  Index batch_;
  ir::For rows_;
  ir::For columns_;
  Extents sizes_;
};

}  // namespace

ir::Call LowerLoops(const LoweringContext& context, const Step& step,
                    const std::optional<TileOfGrid>& where) {
  constexpr const char* kVerbs[] = {"Fused", "Fused", "Update", "Scatter", "Scan"};
  ir::Function& kernel = context.program.AddKernel(kVerbs[static_cast<size_t>(step.loops().form)],
                                                   ReadableName(step.op()));
  const Iterations iterations(kernel, step, where);
  OpBuilder builder(kernel, kernel.body);
  ElementBuilder elements(context, step, builder, iterations.tile());
  switch (step.loops().form) {
    case Form::kMap:
      iterations.ForEach(elements, step.sizes, std::nullopt,
                         [&](const Index& offset) { LowerMapIteration(elements, step, offset); });
      break;
    case Form::kUnrolled:
      LowerUnrolled(elements, step);
      break;
    case Form::kUpdate:
      LowerUpdate(elements, step);
      break;
    case Form::kScatter:
      ScatterLowering(elements, step.op()).Lower();
      break;
    case Form::kScan:
      LowerScan(elements, step.op(), iterations);
      break;
  }
  ir::Call call = Finish(elements, FormulaOf(step, step.ops));
  if (where) call.indices = {where->tile.slab, where->tile.first_row, where->tile.row_count};
  return call;
}

ir::Call LowerPrologue(const LoweringContext& context, const Step& map, const Instruction& operand,
                       const Instruction* product, const Extents& sizes, const Buffer& block) {
  ir::Function& kernel = context.program.AddKernel("Fused", ReadableName(operand));
  BlockLoops loops(kernel, sizes);
  if (map.op().Is(Opcode::kSoftmaxDot)) loops.AlignColumns();
  OpBuilder builder(kernel, kernel.body);
  ElementBuilder elements(context, map, builder);
  Buffer* target = elements.parameters().For(block, block.name, Shape(block.type, block.bounds()));
  target->is_written = true;
  loops.Build(elements, [&](const Index& offset, const Position& within) {
    if (product != nullptr) elements.Place({product}, {target, within});
    builder.Store({target, within},
                  elements.Element(operand, Unflatten(offset, SizesOf(operand)))[0]);
  });
  return Finish(elements, FormulaOf(map, ValueOf(&operand).op));
}

ir::Call LowerEpilogue(const LoweringContext& context, const Step& map, const Extents& sizes) {
  ir::Function& kernel = context.program.AddKernel("Fused", ReadableName(map.op()));
  BlockLoops loops(kernel, sizes);
  loops.AlignColumns();
  OpBuilder builder(kernel, kernel.body);
  ElementBuilder elements(context, map, builder);
  loops.Build(elements, [&](const Index& offset, const Position&) {
    LowerMapIteration(elements, map, offset);
  });
  return Finish(elements, FormulaOf(map, map.ops));
}

ir::Call LowerComparator(const LoweringContext& context, const Instruction& sort) {
  Step step;  // It writes nothing.
  step.ops = {&sort};
  ir::Function& kernel = context.program.AddKernel("Precedes", ReadableName(sort));
  const Extent count = Product(SizesOf(sort));
  const Bounds offsets{0, count};  // One too many, so that they stay variables.
  const Index sides[] = {kernel.AddIndexParameter("first", offsets),
                         kernel.AddIndexParameter("second", offsets)};
  OpBuilder builder(kernel, kernel.body);
  ElementBuilder elements(context, step, builder);
  Scalars arguments;
  for (const Instruction* operand : sort.operands) {
    for (const Index& side : sides)
      arguments.push_back(elements.Load(ValueOf(operand), {count}, side)[0]);
  }
  builder.Add({ir::Yield(), ElementType::kToken, {elements.Apply(*sort.callees[0], arguments)[0]}});
  return elements.parameters().MakeCall();
}

}  // namespace hlo2cpp
