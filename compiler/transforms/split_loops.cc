#include "compiler/transforms/split_loops.h"

#include <cstdlib>
#include <map>
#include <numeric>
#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/ir/clone.h"
#include "compiler/transforms/clean_up.h"

namespace hlo2cpp::ir {
namespace {

// The ends of a piece are written in those of its loop, so each cut multiplies their length. Little
// can be proved of a long one, so the piece would keep its conditions and be cut again.
bool IsSimple(Extent end) { return end.complexity() <= kMaxComplexityOfCut; }

// 0 unless it is a number.
int64_t StaticStride(const Index& index, const For& loop) {
  return index.Stride(loop.variable.id).value_or(0).AsNumber().value_or(0);
}

// The values of a loop's variable before which it may be cut.
class Cuts {
 public:
  explicit Cuts(const For& loop) : loop_(loop) {}

  // Cuts off the iterations in which `index` is surely below `bound`, and surely not.
  void Separate(const Index& index, Extent bound) {
    const int64_t stride = StaticStride(index, loop_);
    if (stride == 0) return;
    const Bounds rest = index.Substitute(loop_.variable.id, 0).bounds(), all = loop_.bounds();
    for (Extent other : {rest.min, rest.max}) {
      const Extent cut =
          stride > 0 ? CeilDiv(bound - other, stride) : FloorDiv(other - bound, -stride) + 1;
      if (!IsSimple(cut)) continue;
      const int64_t place = cut.at_bounds();
      if (all.min.at_bounds() < place && place <= all.max.at_bounds()) cuts_.emplace(place, cut);
    }
  }

  // In their order at the bounds. At smaller sizes they may pass each other, or the loop's ends.
  Extents values() const { return Extents(llvm::make_second_range(cuts_)); }

 private:
  const For& loop_;
  std::map<int64_t, Extent> cuts_;
};

// Visits the quotients and remainders whose dividend moves steadily with the loop.
void ForEachDivision(const Op& loop, llvm::function_ref<void(const Atom&, int64_t stride)> visit) {
  Walk(loop.body(), [&](const Op& op) {
    op.index().ForEachAtom([&](const Atom& atom) {
      if (atom.kind != Atom::Kind::kQuotient && atom.kind != Atom::Kind::kRemainder) return;
      if (const int64_t stride = StaticStride(atom.operand, loop.Get<For>())) visit(atom, stride);
    });
  });
}

Extents FindCuts(const Op& loop) {
  Cuts cuts(loop.Get<For>());
  Walk(loop.body(), [&](const Op& op) {
    const auto* test = op.GetIf<InRange>();
    if (test == nullptr) return;
    cuts.Separate(test->index, test->range.min);
    cuts.Separate(test->index, test->range.max + 1);
  });
  ForEachDivision(loop, [&](const Atom& atom, int64_t) {
    if (IsLess(atom.operand.bounds().max, 2 * atom.divisor))
      cuts.Separate(atom.operand, atom.divisor);
  });
  return cuts.values();
}

// The shortest number of iterations after which some division repeats itself.
std::optional<Extent> FindPeriod(const Op& loop) {
  if (!loop.Get<For>().has_constant_bounds()) return std::nullopt;
  std::optional<Extent> shortest;
  int64_t longest = loop.Get<For>().length().constant().at_bounds() - 1;
  ForEachDivision(loop, [&](const Atom& atom, int64_t stride) {
    const Extent period =
        *ExactQuotient(atom.divisor, std::gcd(atom.divisor.common_factor(), stride));
    if (period == 1 || period.min() < 1 || period.at_bounds() > longest) return;
    shortest = period;
    longest = period.at_bounds() - 1;
  });
  return shortest;
}

class Splitter {
 public:
  explicit Splitter(Function& kernel)
      : kernel_(kernel), budget_(kMaxCodeGrowth + CountOps(kernel.body)) {}

  // Outer loops go first, and the pieces of a loop get their own turn.
  void SplitIn(Block& block) {
    for (size_t i = 0; i < block.size();) {
      if (!TrySplit(block, i)) ++i;
    }
    for (const auto& op : block) {
      for (Block& inner : op->blocks) SplitIn(inner);
    }
  }

 private:
  bool TrySplit(Block& block, size_t position) {
    const Op& op = *block[position];
    if (!op.Is<For>()) return false;
    const For& loop = op.Get<For>();
    if (!IsSimple(loop.bounds().min) || !IsSimple(loop.bounds().max)) return false;
    Block pieces;
    OpBuilder builder(kernel_, pieces);
    Cloner cloner(builder);
    Extent start = loop.bounds().min;
    const auto add_piece = [&](Extent end) {
      For piece = loop;
      piece.begin = Clamp(loop.begin, {start, end});
      piece.end = Clamp(loop.end, {start, end});
      piece.multiple = 1;
      // Where `end` is before `start` there is no trip, so the body may take it that it is not.
      const Extent limit = Min(end, loop.bounds().max + 1);
      if (!IsLess(piece.bounds().max, limit)) piece.limit = limit;
      builder.For(piece, [&](const Index& index) { cloner.CloneIteration(op, index); });
      start = Max(start, end);
    };
    if (const Extents cuts = FindCuts(op); !cuts.empty()) {
      for (Extent cut : cuts) add_piece(cut);
    } else if (const std::optional<Extent> period = FindPeriod(op)) {
      const Extent rounds = FloorDiv(loop.length().constant(), *period);
      builder.For({0, rounds, loop.order}, [&](const Index& round) {
        builder.For({0, *period, loop.order}, [&](const Index& phase) {
          cloner.CloneIteration(op, loop.begin + round * *period + phase);
        });
      });
      start += rounds * *period;
    } else {
      return false;
    }
    add_piece(loop.bounds().max + 1);
    RemoveDeadOps(pieces);
    const int64_t growth = CountOps(pieces) - CountOps(op.body());
    if (growth > budget_) return false;
    budget_ -= growth;
    // Pieces of one trip leave their inner loops side by side, where they would look independent.
    if (&block == &kernel_.body && loop.order != For::Order::kParallel) kernel_.wanted_tasks = 1;
    Splice(block, position, std::move(pieces));
    return true;
  }

  Function& kernel_;
  int64_t budget_;
};

}  // namespace

void SplitLoops(Function& kernel) { Splitter(kernel).SplitIn(kernel.body); }

}  // namespace hlo2cpp::ir
