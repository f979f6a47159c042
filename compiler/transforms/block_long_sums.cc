#include "compiler/transforms/block_long_sums.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/builder.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace hlo2cpp::ir {
namespace {

// Ending a block takes 9 ops, so it costs under a tenth of even a loop that only adds.
constexpr int64_t kTermsPerBlock = 128;
// Such a run loses at most 64 units in the last place, which is 4e-6 in f32.
constexpr int64_t kLongestRun = 2 * kTermsPerBlock;
// What a target with vectors has at least, in f32.
constexpr int kFewestLanes = 4;

// For each sum, how many terms some code adds to it one after another.
using Runs = llvm::MapVector<Op*, int64_t>;

bool IsFloatSum(const Op& variable) {
  return variable.Get<Variable>().monoid == Opcode::kAdd && IsFloat(variable.type);
}

// How far the loop's variable goes for each term of one accumulator.
int64_t StepOf(const Op& loop) {
  return loop.lanes ? loop.Get<For>().vectors * std::min(loop.lanes.cap, kFewestLanes) : 1;
}

Op* NumberLike(OpBuilder& builder, const Op& like, double value) {
  Op* number = builder.Number(like.type, value);
  return like.lanes ? builder.Splat(number, like.lanes) : number;
}

// Makes a loop's body add to `partial` in place of `total`. A scan still stores the whole sums.
class Redirection {
 public:
  Redirection(Function& kernel, const Op* total, Op* partial, Op* earlier_blocks)
      : kernel_(kernel), total_(total), partial_(partial), earlier_blocks_(earlier_blocks) {}

  void Apply(Block& block) {
    for (auto& op : std::exchange(block, {})) {
      for (Block& inner : op->blocks) Apply(inner);
      const bool accumulates = op->opcode() || op->Is<LastLane>();
      for (Op*& operand : op->operands) {
        if (operand == total_) {
          operand = partial_;
          partial_sums_.insert(op.get());
        } else if (partial_sums_.contains(operand) && accumulates) {
          partial_sums_.insert(op.get());
        } else if (partial_sums_.contains(operand) && !op->Is<Assign>()) {
          operand = OpBuilder(kernel_, block).Compute(Opcode::kAdd, {earlier_blocks_, operand});
        }
      }
      block.push_back(std::move(op));
    }
  }

 private:
  Function& kernel_;
  const Op* total_;
  Op* partial_;
  Op* earlier_blocks_;
  llvm::DenseSet<const Op*> partial_sums_;
};

// Adds `partial` to `total`, which was `before`, and leaves in it what was lost: Knuth's TwoSum.
void EndBlock(OpBuilder& b, Op* total, Op* before, Op* partial) {
  const auto minus = [&](Op* x, Op* y) { return b.Compute(Opcode::kSubtract, {x, y}); };
  Op* term = b.Read(partial);
  Op* sum = b.Compute(Opcode::kAdd, {before, term});
  Op* taken = minus(sum, before);
  Op* lost = b.Compute(Opcode::kAdd, {minus(before, minus(sum, taken)), minus(term, taken)});
  // It is NaN if the sum is infinite. Only -0 leaves every sum as it is.
  Op* zero = NumberLike(b, *total, 0);
  Op* counts = b.Compare(Direction::kGt, b.Compute(Opcode::kAbs, {lost}), zero);
  b.Assign(partial, b.Select(counts, lost, NumberLike(b, *total, -0.0)));
  b.Assign(total, sum);
}

// Appends `loop` to `block`, cut into pieces of `length` iterations.
void AppendInBlocks(Function& kernel, Block& block, std::unique_ptr<Op> loop, const Runs& sums,
                    int64_t length) {
  const Extent trips = loop->Get<For>().length().constant();
  auto blocks = std::make_unique<Op>(
      Op{For{0, CeilDiv(trips, length), For::Order::kSequential, {kernel.next_variable++}}});
  blocks->blocks.emplace_back();
  const Index start = blocks->Get<For>().index() * length;
  loop->Get<For>().end = loop->Get<For>().begin + Clamp(start + length, {0, trips});
  loop->Get<For>().begin = loop->Get<For>().begin + start;

  OpBuilder outside(kernel, block);
  OpBuilder inside(kernel, blocks->body());
  llvm::SmallVector<std::pair<Op*, Op*>> befores_and_partials;
  for (const auto& [total, run] : sums) {
    Op* partial = outside.Variable(NumberLike(outside, *total, -0.0), Opcode::kAdd, "partial");
    Op* before = inside.Read(total);
    Redirection(kernel, total, partial, before).Apply(loop->body());
    befores_and_partials.emplace_back(before, partial);
  }
  blocks->body().push_back(std::move(loop));
  for (const auto& [sum, ops] : llvm::zip(sums, befores_and_partials)) {
    EndBlock(inside, sum.first, ops.first, ops.second);
  }
  block.push_back(std::move(blocks));
}

// Appends `loop`, whose body has the runs `sums`, and makes those its own runs.
void AppendLoop(Function& kernel, Block& block, std::unique_ptr<Op> loop, Runs& sums) {
  const int64_t iterations = CeilDiv(loop->Get<For>().max_trips(), StepOf(*loop));
  int64_t terms_per_iteration = 0;
  for (const auto& [sum, run] : sums) terms_per_iteration = std::max(terms_per_iteration, run);
  const int64_t whole_vectors = loop->lanes ? loop->Get<For>().vectors * loop->lanes.cap : 1;
  const int64_t wanted =
      StepOf(*loop) * CeilDiv(kTermsPerBlock, std::max<int64_t>(terms_per_iteration, 1));
  const int64_t length = CeilDiv(wanted, whole_vectors) * whole_vectors;
  if (iterations * terms_per_iteration > kLongestRun && loop->Get<For>().has_constant_bounds() &&
      loop->Get<For>().max_trips() > length) {
    AppendInBlocks(kernel, block, std::move(loop), sums, length);
    for (auto& [sum, run] : sums) run = 1;
  } else {
    block.push_back(std::move(loop));
    for (auto& [sum, run] : sums) run *= iterations;
  }
}

// Returns the runs of the sums that are declared outside `block`.
Runs BlockSumsIn(Function& kernel, Block& block) {
  Runs runs;
  llvm::DenseSet<const Op*> declared;
  for (auto& op : std::exchange(block, {})) {
    Runs inner;
    for (Block& nested : op->blocks) {
      for (const auto& [sum, run] : BlockSumsIn(kernel, nested)) inner[sum] += run;
    }
    if (op->Is<Variable>()) declared.insert(op.get());
    if (op->Is<Assign>() && IsFloatSum(*op->operands[0])) inner[op->operands[0]] = 1;
    if (op->Is<For>()) {
      AppendLoop(kernel, block, std::move(op), inner);
    } else {
      block.push_back(std::move(op));
    }
    for (const auto& [sum, run] : inner) {
      if (!declared.contains(sum)) runs[sum] += run;
    }
  }
  return runs;
}

}  // namespace

void BlockLongSums(Function& kernel) { BlockSumsIn(kernel, kernel.body); }

}  // namespace hlo2cpp::ir
