#include "compiler/transforms/split_loops.h"

#include <cstdlib>
#include <numeric>
#include <set>
#include <utility>

#include "compiler/cost/limits.h"
#include "compiler/ir/clone.h"
#include "compiler/transforms/clean_up.h"

namespace hlo2cpp::ir {
namespace {

// The values of a loop's variable before which it may be cut.
class Cuts {
 public:
  explicit Cuts(const For& loop) : loop_(loop) {}

  // Cuts off the iterations in which `index` is surely below `bound`, and surely not.
  void Separate(const Index& index, int64_t bound) {
    const int64_t stride = index.Stride(loop_.variable.id).value_or(0);
    if (stride == 0) return;
    const Range rest = index.Substitute(loop_.variable.id, 0).range();
    for (int64_t other : {rest.min, rest.max}) {
      const int64_t cut =
          stride > 0 ? CeilDiv(bound - other, stride) : FloorDiv(bound - other, stride) + 1;
      if (loop_.range().min < cut && cut <= loop_.range().max) cuts_.insert(cut);
    }
  }

  const std::set<int64_t>& values() const { return cuts_; }

 private:
  const For& loop_;
  std::set<int64_t> cuts_;
};

// Visits the quotients and remainders whose dividend moves steadily with the loop.
void ForEachDivision(const Op& loop, llvm::function_ref<void(const Atom&, int64_t stride)> visit) {
  Walk(loop.body(), [&](const Op& op) {
    op.index().ForEachAtom([&](const Atom& atom) {
      if (atom.kind != Atom::Kind::kQuotient && atom.kind != Atom::Kind::kRemainder) return;
      if (const int64_t stride = atom.operand.Stride(loop.Get<For>().variable.id).value_or(0))
        visit(atom, stride);
    });
  });
}

std::set<int64_t> FindCuts(const Op& loop) {
  Cuts cuts(loop.Get<For>());
  Walk(loop.body(), [&](const Op& op) {
    const auto* test = op.GetIf<InRange>();
    if (test == nullptr) return;
    cuts.Separate(test->index, test->range.min);
    cuts.Separate(test->index, test->range.max + 1);
  });
  ForEachDivision(loop, [&](const Atom& atom, int64_t) {
    if (atom.operand.range().max < 2 * atom.number) cuts.Separate(atom.operand, atom.number);
  });
  return cuts.values();
}

// The shortest number of iterations after which some division repeats itself.
std::optional<int64_t> FindPeriod(const Op& loop) {
  std::optional<int64_t> shortest;
  ForEachDivision(loop, [&](const Atom& atom, int64_t stride) {
    const int64_t period = atom.number / std::gcd(atom.number, stride);
    if (period > 1 && period < loop.Get<For>().trips() && (!shortest || period < *shortest))
      shortest = period;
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
    Block pieces;
    OpBuilder builder(kernel_, pieces);
    Cloner cloner(builder);
    int64_t start = loop.range().min;
    const auto add_piece = [&](int64_t end) {
      For piece = loop;
      piece.begin = Clamp(loop.begin, {start, end});
      piece.end = Clamp(loop.end, {start, end});
      piece.multiple = 1;
      builder.For(piece, [&](const Index& index) { cloner.CloneIteration(op, index); });
      start = end;
    };
    if (const std::set<int64_t> cuts = FindCuts(op); !cuts.empty()) {
      for (int64_t cut : cuts) add_piece(cut);
    } else if (const std::optional<int64_t> period = FindPeriod(op)) {
      const int64_t rounds = *loop.trips() / *period;
      builder.For({0, rounds, loop.order}, [&](const Index& round) {
        builder.For({0, *period, loop.order}, [&](const Index& phase) {
          cloner.CloneIteration(op, loop.begin + round * *period + phase);
        });
      });
      start += rounds * *period;
    } else {
      return false;
    }
    add_piece(loop.range().max + 1);
    RemoveDeadOps(pieces);
    const int64_t growth = CountOps(pieces) - CountOps(op.body());
    if (growth > budget_) return false;
    budget_ -= growth;
    Splice(block, position, std::move(pieces));
    return true;
  }

  Function& kernel_;
  int64_t budget_;
};

}  // namespace

void SplitLoops(Function& kernel) { Splitter(kernel).SplitIn(kernel.body); }

}  // namespace hlo2cpp::ir
