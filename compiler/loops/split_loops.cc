#include "compiler/loops/split_loops.h"

#include <cstdlib>
#include <numeric>
#include <set>
#include <utility>

#include "compiler/loops/clean_up.h"
#include "compiler/loops/clone.h"

namespace hlo2cpp {
namespace {

// The ops that splitting may add to a kernel, beyond doubling it.
constexpr int64_t kGrowthBudget = 600;

// The values of a loop's variable before which it may be cut.
class Cuts {
 public:
  explicit Cuts(const Loop& loop) : loop_(loop) {}

  // Cuts off the iterations in which `index` is surely below `bound`, and surely not.
  void Separate(const Index& index, int64_t bound) {
    const int64_t stride = index.Stride(loop_.variable).value_or(0);
    if (stride == 0) return;
    const Range rest = index.Substitute(loop_.variable, 0).range();
    for (int64_t other : {rest.min, rest.max}) {
      const int64_t cut =
          stride > 0 ? CeilDiv(bound - other, stride) : FloorDiv(bound - other, stride) + 1;
      if (loop_.begin.constant() < cut && cut < loop_.end.constant()) cuts_.insert(cut);
    }
  }

  const std::set<int64_t>& values() const { return cuts_; }

 private:
  const Loop& loop_;
  std::set<int64_t> cuts_;
};

// Visits the quotients and remainders whose dividend moves steadily with the loop.
void ForEachDivision(const Op& loop, llvm::function_ref<void(const Atom&, int64_t stride)> visit) {
  Walk(loop.body, [&](const Op& op) {
    op.index.ForEachAtom([&](const Atom& atom) {
      if (atom.kind != Atom::Kind::kQuotient && atom.kind != Atom::Kind::kRemainder) return;
      if (const int64_t stride = atom.operand.Stride(loop.loop.variable).value_or(0))
        visit(atom, stride);
    });
  });
}

std::set<int64_t> FindCuts(const Op& loop) {
  Cuts cuts(loop.loop);
  Walk(loop.body, [&](const Op& op) {
    if (!op.Is(Op::Kind::kInRange)) return;
    cuts.Separate(op.index, op.range.min);
    cuts.Separate(op.index, op.range.max + 1);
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
    if (period > 1 && period < *loop.loop.trips() && (!shortest || period < *shortest))
      shortest = period;
  });
  return shortest;
}

class Splitter {
 public:
  explicit Splitter(Kernel& kernel)
      : kernel_(kernel), budget_(kGrowthBudget + CountOps(kernel.body)) {}

  // Outer loops go first, and the pieces of a loop get their own turn.
  void SplitIn(Block& block) {
    for (size_t i = 0; i < block.size();) {
      if (!TrySplit(block, i)) ++i;
    }
    for (const auto& op : block) SplitIn(op->body);
  }

 private:
  bool TrySplit(Block& block, size_t position) {
    const Op& op = *block[position];
    if (!op.Is(Op::Kind::kFor) || !op.loop.trips()) return false;
    Block pieces;
    OpBuilder builder(kernel_, pieces);
    Cloner cloner(builder);
    Loop piece = op.loop;
    const auto add_piece = [&](const Index& end) {
      piece.end = end;
      builder.For(piece, [&](const Index& index) { cloner.CloneIteration(op, index); });
      piece.begin = end;
    };
    if (const std::set<int64_t> cuts = FindCuts(op); !cuts.empty()) {
      for (int64_t cut : cuts) add_piece(cut);
    } else if (const std::optional<int64_t> period = FindPeriod(op)) {
      const int64_t rounds = *op.loop.trips() / *period;
      builder.For({0, 0, rounds, op.loop.order}, [&](const Index& round) {
        builder.For({0, 0, *period, op.loop.order}, [&](const Index& phase) {
          cloner.CloneIteration(op, op.loop.begin + round * *period + phase);
        });
      });
      piece.begin = piece.begin + rounds * *period;
    } else {
      return false;
    }
    add_piece(op.loop.end);
    RemoveDeadOps(pieces);
    const int64_t growth = CountOps(pieces) - CountOps(op.body);
    if (growth > budget_) return false;
    budget_ -= growth;
    Splice(block, position, std::move(pieces));
    return true;
  }

  Kernel& kernel_;
  int64_t budget_;
};

}  // namespace

void SplitLoops(Kernel& kernel) { Splitter(kernel).SplitIn(kernel.body); }

}  // namespace hlo2cpp
