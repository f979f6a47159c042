// The ops that fold many elements into one.
#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/eval/indices.h"
#include "compiler/eval/ops.h"
#include "compiler/eval/scalar_function.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::eval {
namespace {

// Whether each result is the inexact sum of its own accumulator and element.
bool IsSum(const Computation& reducer) {
  const size_t count = reducer.parameters.size() / 2;
  for (size_t k = 0; k < count; ++k) {
    const Instruction* sum =
        reducer.root->Is(Opcode::kTuple) ? reducer.root->operand(k) : reducer.root;
    if (!sum->Is(Opcode::kAdd) || !IsFloat(RealType(sum->type())) ||
        !llvm::is_contained(sum->operands, reducer.parameters[k]) ||
        !llvm::is_contained(sum->operands, reducer.parameters[count + k])) {
      return false;
    }
  }
  return true;
}

// The running state of a reduction over (inputs..., initial values...). A sum is kept wide.
class Accumulator {
 public:
  Accumulator(Operands operands, ScalarFunction& reducer)
      : count_(operands.size() / 2),
        inputs_(operands.take_front(count_)),
        initial_values_(operands.take_back(count_)),
        reducer_(reducer),
        is_sum_(IsSum(reducer.computation())),
        sums_(count_) {}

  void Reset() {
    for (size_t k = 0; k < count_; ++k) {
      reducer_.argument(k) = Load(*initial_values_[k], 0);
      if (is_sum_) sums_[k] = ToComplex(inputs_[k]->type(), reducer_.argument(k));
    }
  }

  // The reducer need not commute, so an element that comes before the rest is its first operand.
  void Include(int64_t offset, bool comes_before = false) {
    if (is_sum_) {
      for (size_t k = 0; k < count_; ++k) {
        sums_[k] += ToComplex(inputs_[k]->type(), Load(*inputs_[k], offset));
      }
      return;
    }
    for (size_t k = 0; k < count_; ++k) {
      reducer_.argument(count_ + k) = Load(*inputs_[k], offset);
      if (comes_before) std::swap(reducer_.argument(k), reducer_.argument(count_ + k));
    }
    const llvm::ArrayRef<Element> next = reducer_.Call();
    for (size_t k = 0; k < count_; ++k) reducer_.argument(k) = next[k];
  }

  void WriteTo(Results& results, int64_t offset) const {
    for (size_t k = 0; k < count_; ++k) {
      Literal& result = results[k];
      Store(is_sum_ ? FromComplex(result.type(), sums_[k]) : reducer_.argument(k), result, offset);
    }
  }

 private:
  size_t count_;
  Operands inputs_;
  Operands initial_values_;
  ScalarFunction& reducer_;
  bool is_sum_;
  std::vector<Complex> sums_;
};

// A window whose every result covers the input from one end of `dim` up to its own position.
struct Scan {
  int64_t dim;
  bool backward;
};

std::optional<Scan> AsScan(const Window& window, const Shape& input) {
  std::optional<Scan> scan;
  for (int64_t dim = 0; dim < input.rank(); ++dim) {
    const int64_t size = input.dim(dim).value();
    const WindowDim prefix{size, 1, size - 1, 0};
    const WindowDim suffix{size, 1, 0, size - 1};
    const WindowDim& actual = window.dims[dim];
    if (actual == WindowDim()) continue;
    if (scan || !(actual == prefix || actual == suffix)) return std::nullopt;
    scan = Scan{dim, actual == suffix};
  }
  return scan;
}

}  // namespace

Results Reduce(const Instruction& instruction, Operands operands, ScalarFunction reducer) {
  const Shape& input = operands[0]->shape();
  const Offsets reduced = OffsetsAlong(input, instruction.dimensions());
  Accumulator accumulator(operands, reducer);
  Results results = ZeroResults(instruction);
  int64_t i = 0;
  for (int64_t kept : OffsetsAlong(input, OtherDims(input.rank(), instruction.dimensions()))) {
    accumulator.Reset();
    for (int64_t offset : reduced) accumulator.Include(kept + offset);
    accumulator.WriteTo(results, i++);
  }
  return results;
}

Results ReduceWindow(const Instruction& instruction, Operands operands, ScalarFunction reducer) {
  const auto& window = instruction.Get<Window>();
  const Shape& input = operands[0]->shape();
  Accumulator accumulator(operands, reducer);
  Results results = ZeroResults(instruction);
  if (const std::optional<Scan> scan = AsScan(window, input)) {
    Offsets line = OffsetsAlong(input, scan->dim);
    if (scan->backward) std::reverse(line.begin(), line.end());
    for (int64_t start : OffsetsAlong(input, OtherDims(input.rank(), scan->dim))) {
      accumulator.Reset();
      for (int64_t offset : line) {
        accumulator.Include(start + offset, scan->backward);
        accumulator.WriteTo(results, start + offset);
      }
    }
    return results;
  }
  WindowWalker walker(window, input, AllDims(input.rank()));
  ForEachIndex(results[0].dims(), [&](Index position, int64_t i) {
    accumulator.Reset();
    for (const WindowWalker::Tap& tap : walker.TapsAt(position)) accumulator.Include(tap.base);
    accumulator.WriteTo(results, i);
  });
  return results;
}

Literal SelectAndScatter(const Instruction& instruction, Operands operands, ScalarFunction select,
                         ScalarFunction scatter) {
  const Literal& input = *operands[0];
  const Literal& source = *operands[1];
  Literal result(instruction.shape);
  for (int64_t i = 0, size = result.size(); i < size; ++i) result.CopyElement(i, *operands[2], 0);
  WindowWalker walker(instruction.Get<Window>(), input.shape(), AllDims(input.shape().rank()));
  ForEachIndex(source.dims(), [&](Index position, int64_t i) {
    const llvm::ArrayRef<WindowWalker::Tap> taps = walker.TapsAt(position);
    if (taps.empty()) return;
    int64_t chosen = taps.front().base;
    for (const WindowWalker::Tap& tap : taps.drop_front()) {
      select.argument(0) = Load(input, chosen);
      select.argument(1) = Load(input, tap.base);
      if (!select.CallPredicate()) chosen = tap.base;
    }
    scatter.argument(0) = Load(result, chosen);
    scatter.argument(1) = Load(source, i);
    Store(scatter.Call().front(), result, chosen);
  });
  return result;
}

}  // namespace hlo2cpp::eval
