#include "compiler/passes/prepare/sliding_histories.h"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/hlo/graph/value.h"
#include "compiler/passes/analysis/pieces.h"
#include "compiler/passes/optimize/simplify.h"
#include "compiler/passes/rewriting/callees.h"
#include "compiler/passes/rewriting/expression.h"

namespace hlo2cpp {
namespace {

// A ring writes each block twice, and takes twice the memory. A shorter history is better moved.
constexpr int64_t kMinBlocksOfHistory = 3;
constexpr int64_t kMinHistoryBytes = kMinCopyCallBytes / 4;

// How a function moves a history on.
struct Slide {
  int64_t dim;
  Extent step;
  bool appends;  // Whether the new block comes last, or else first.

  bool operator==(const Slide& other) const {
    return dim == other.dim && step == other.step && appends == other.appends;
  }
};

std::optional<Slide> SlideOf(const Module& module, const StateUse& use) {
  if (!use.argument || !use.result) return std::nullopt;
  const Instruction* history = module.entry->parameters[*use.argument];
  Instruction* next = ResultsOf(*module.entry)[*use.result];
  for (const int64_t dim : AllDims(history->shape.rank())) {
    const Pieces pieces = PiecesOf(next, dim);
    const Extent length = history->shape.dim(dim);
    if (pieces.size() < 2) continue;
    const Piece first = pieces.front(), last = pieces.back();
    if (first.source == history && first.end == length) return Slide{dim, first.begin, true};
    if (last.source == history && last.begin == 0) return Slide{dim, length - last.end, false};
  }
  return std::nullopt;
}

// The storage is two turns of the ring, which holds the history and a block, in whole blocks.
// Blocks whose length is chosen at run time do not end where a turn does, so the storage then has
// room for one to run past its end.
struct Geometry {
  Geometry(const Shape& history, Slide how)
      : shape(history),
        slide(how),
        length(history.dim(slide.dim).value()),
        block(slide.step.max()),
        overrun(slide.step.is_static() ? 0 : block),
        turn(static_cast<int64_t>(llvm::alignTo(length + block, block))) {}

  int64_t first_start() const { return slide.appends ? turn - length : overrun + turn; }
  int64_t stored_length() const { return 2 * turn + overrun; }
  Shape WithLength(Extent count) const {
    Extents sizes = shape.dims();
    sizes[slide.dim] = count;
    return shape.WithDims(sizes);
  }
  bool Pays() const {
    return length >= kMinBlocksOfHistory * block &&
           shape.byte_count().value() >= kMinHistoryBytes &&
           stored_length() <= std::numeric_limits<int32_t>::max();
  }

  Shape shape;
  Slide slide;
  int64_t length;
  int64_t block;  // The longest.
  int64_t overrun;
  int64_t turn;
};

// Rewrites the entry of one function for one ring.
class RingBuilder {
 public:
  RingBuilder(Module& module, const Geometry& ring)
      : module_(module), entry_(*module.entry), ring_(ring), b_(entry_) {}

  // Returns the use of the cursor, but for its number.
  StateUse Run(StateUse& use) && {
    const bool slides = SlideOf(module_, use) == ring_.slide;
    Instruction* history = use.argument ? entry_.parameters[*use.argument] : nullptr;
    Instruction* next = use.result ? ResultsOf(entry_)[*use.result] : history;
    b_.set_origin((history != nullptr ? history : next)->origin);
    if (slides) FindBlock(history, next);
    rest_ = std::exchange(entry_.instructions, {});
    AddParameters(use);
    if (history != nullptr) replacements_[history] = Window(start_, ring_.length);

    if (slides) SlideOn(history);
    for (auto& op : rest_) {
      if (op != nullptr && replacements_.count(op.get()) == 0) MoveBack(op);
    }
    if (!slides && next != history) {
      start_ = Number(ring_.first_start());
      Write(Now(next), start_);
    }
    return AddResults(use);
  }

 private:
  Instruction* Now(Instruction* old) const {
    return replacements_.count(old) != 0 ? replacements_.lookup(old) : old;
  }
  Instruction* Number(Extent value) { return b_.SplatSize(Shape(ElementType::kS32), value); }
  Instruction* Plus(Instruction* start, Extent offset) {
    return b_.Elementwise(Opcode::kAdd, {start, Number(offset)});
  }

  llvm::SmallVector<Instruction*> Starts(Instruction* start) {
    llvm::SmallVector<Instruction*> starts;
    for (const int64_t dim : AllDims(ring_.shape.rank()))
      starts.push_back(dim == ring_.slide.dim ? start : Number(0));
    return starts;
  }
  Instruction* Window(Instruction* start, Extent length) {
    return b_.DynamicSlice(storage_, Starts(start), ring_.WithLength(length).dims());
  }
  void Write(Instruction* part, Instruction* start) {
    storage_ = b_.DynamicUpdateSlice(storage_, part, Starts(start));
  }
  void MoveBack(std::unique_ptr<Instruction>& op) {
    for (Instruction*& operand : op->operands) operand = Now(operand);
    entry_.instructions.push_back(std::move(op));
  }

  void AddParameters(StateUse& use) {
    storage_ = b_.Parameter(ring_.WithLength(ring_.stored_length()));
    if (use.argument) {
      storage_->attributes = ParameterNumber{*use.argument};
      entry_.parameters[*use.argument] = storage_;
      entry_.parameters.pop_back();
    } else {
      use.argument = entry_.parameters.size() - 1;
    }
    start_ = b_.Parameter(Shape(ElementType::kS32));
    start_->origin.name = "cursor";
  }

  // Also finds the arrays that are the block and some of the history beside it.
  void FindBlock(const Instruction* history, Instruction* next) {
    const auto [dim, step, appends] = ring_.slide;
    const auto take_history = [appends = appends](Pieces& pieces) {
      const Piece piece = appends ? pieces.front() : pieces.back();
      pieces.erase(appends ? pieces.begin() : pieces.end() - 1);
      return piece;
    };
    take_history(block_ = PiecesOf(next, dim));
    for (const auto& op : entry_.instructions) {
      if (!op->shape.is_array() || op->shape.rank() != ring_.shape.rank()) continue;
      Pieces pieces = PiecesOf(op.get(), dim);
      if (pieces.size() < 2) continue;
      const Piece old = take_history(pieces);
      if (old.source == history && pieces == block_ &&
          (appends ? old.end == ring_.length : old.begin == 0))
        windows_.emplace_back(op.get(), old.begin);
    }
  }

  // What the block is made from reads the storage as it was. All else reads it afterwards, which
  // still has the old history, so that nothing needs both and it can be updated in place.
  void SlideOn(const Instruction* history) {
    const auto [dim, step, appends] = ring_.slide;
    llvm::DenseSet<const Instruction*> needed;
    for (const Piece& piece : block_) needed.insert(piece.source);
    for (const auto& op : llvm::reverse(rest_)) {
      if (needed.contains(op.get())) needed.insert(op->operands.begin(), op->operands.end());
    }
    for (auto& op : rest_) {
      if (needed.contains(op.get()) && op.get() != history) MoveBack(op);
    }
    llvm::SmallVector<Instruction*> parts;
    for (const Piece& piece : block_)
      parts.push_back(b_.SliceDim(Now(piece.source), dim, piece.begin, piece.end));
    Instruction* block = b_.Concatenate(parts, dim);
    const Extent place = appends ? ring_.length : -step;
    Write(block, Plus(start_, place));
    Write(block, Plus(start_, appends ? place - ring_.turn : place + ring_.turn));

    replacements_[history] = Window(start_, ring_.length);
    for (const auto& [op, skipped] : windows_)
      replacements_[op] = Window(Plus(start_, appends ? skipped : -step), op->shape.dim(dim));
    Instruction* moved = Plus(start_, appends ? step : -step);
    Instruction* end = Number(ring_.first_start() + (appends ? ring_.turn : -ring_.turn));
    if (step.is_static()) {
      Instruction* first = Number(ring_.first_start());
      start_ = b_.Select(b_.Compare(Direction::kEq, moved, end), first, moved);
    } else {
      Instruction* has_turned = b_.Compare(appends ? Direction::kGe : Direction::kLe, moved, end);
      start_ = b_.Select(has_turned, Plus(moved, appends ? -ring_.turn : ring_.turn), moved);
    }
  }

  StateUse AddResults(const StateUse& use) {
    std::vector<Instruction*> results;
    for (Instruction* result : ResultsOf(entry_)) results.push_back(Now(result));
    StateUse cursor{0, entry_.parameters.size() - 1, std::nullopt};
    if (use.result) {
      results[*use.result] = storage_;
      cursor.result = results.size() - (module_.returns_effect_token ? 1 : 0);
      results.insert(results.begin() + *cursor.result, start_);
    }
    entry_.root = b_.Tuple(results);
    return cursor;
  }

  Module& module_;
  Computation& entry_;
  const Geometry& ring_;
  Builder b_;
  std::vector<std::unique_ptr<Instruction>> rest_;  // Those that are yet to be put back.
  ValueMap replacements_;
  Pieces block_;
  // Each with how much of the history it leaves out at the start.
  std::vector<std::pair<const Instruction*, Extent>> windows_;
  Instruction* storage_ = nullptr;
  Instruction* start_ = nullptr;
};

// For each state that slides, the way of the function with the shortest step. The others write the
// history whole.
std::map<int64_t, Geometry> FindHistories(llvm::ArrayRef<LibraryFunction> functions) {
  std::map<int64_t, Geometry> histories;
  for (const LibraryFunction& function : functions) {
    for (const StateUse& use : function.state) {
      const std::optional<Slide> slide = SlideOf(*function.module, use);
      if (!slide) continue;
      const Geometry ring(function.module->entry->parameters[*use.argument]->shape, *slide);
      if (!ring.Pays()) continue;
      Geometry& best = histories.try_emplace(use.state, ring).first->second;
      if (ring.block < best.block) best = ring;
    }
  }
  return histories;
}

}  // namespace

std::vector<Ring> KeepHistoriesInRings(llvm::MutableArrayRef<LibraryFunction> functions) {
  int64_t state_count = 0;
  for (const LibraryFunction& function : functions) {
    for (const StateUse& use : function.state) state_count = std::max(state_count, use.state + 1);
  }
  const std::map<int64_t, Geometry> histories = FindHistories(functions);
  std::vector<Ring> rings;
  rings.reserve(histories.size());
  for (const auto& [state, ring] : histories)
    rings.push_back(
        {state, state_count++, ring.slide.dim, ring.stored_length(), ring.first_start()});
  for (LibraryFunction& function : functions) {
    std::vector<StateUse> cursors;
    for (const Ring& ring : rings) {
      const auto use = llvm::find_if(
          function.state, [&](const StateUse& each) { return each.state == ring.state; });
      if (use == function.state.end()) continue;
      cursors.push_back(RingBuilder(*function.module, histories.at(ring.state)).Run(*use));
      cursors.back().state = ring.cursor;
    }
    llvm::append_range(function.state, cursors);
    if (!cursors.empty()) Simplify(*function.module);
  }
  return rings;
}

}  // namespace hlo2cpp
