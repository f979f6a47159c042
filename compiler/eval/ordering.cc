// sort and topk.
#include <algorithm>

#include "compiler/eval/elementwise.h"
#include "compiler/eval/indices.h"
#include "compiler/eval/ops.h"
#include "compiler/eval/scalar_function.h"

namespace hlo2cpp::eval {
namespace {

// A stable merge sort. Unlike std::stable_sort, it is defined when `less` is not an ordering.
Offsets Sorted(Offsets items, llvm::function_ref<bool(int64_t, int64_t)> less) {
  const size_t size = items.size();
  Offsets merged(size);
  for (size_t run = 1; run < size; run *= 2) {
    for (size_t begin = 0; begin < size; begin += 2 * run) {
      const size_t middle = std::min(begin + run, size);
      const size_t end = std::min(middle + run, size);
      for (size_t left = begin, right = middle, i = begin; i < end; ++i) {
        const bool take_right = left == middle || (right < end && less(items[right], items[left]));
        merged[i] = items[take_right ? right++ : left++];
      }
    }
    items.swap(merged);
  }
  return items;
}

}  // namespace

Results Sort(const Instruction& instruction, Operands operands, ScalarFunction less) {
  const Shape& shape = operands[0]->shape();
  const Offsets line = OffsetsAlong(shape, instruction.dimensions());
  Results results = ZeroResults(instruction);
  for (int64_t start : OffsetsAlong(shape, OtherDims(shape.rank(), instruction.dimensions()))) {
    const Offsets order = Sorted(line, [&](int64_t a, int64_t b) {
      for (size_t k = 0; k < operands.size(); ++k) {
        less.argument(2 * k) = Load(*operands[k], start + a);
        less.argument(2 * k + 1) = Load(*operands[k], start + b);
      }
      return less.CallPredicate();
    });
    for (size_t k = 0; k < operands.size(); ++k) {
      for (size_t i = 0; i < line.size(); ++i) {
        results[k].CopyElement(start + line[i], *operands[k], start + order[i]);
      }
    }
  }
  return results;
}

Results TopK(const Instruction& instruction, const Literal& operand, bool largest) {
  Results results = ZeroResults(instruction);
  Literal& values = results[0];
  Literal& indices = results[1];
  const int64_t length = operand.dims().back();
  const int64_t k = values.dims().back();
  const Offsets line = OffsetsAlong(operand.shape(), operand.shape().rank() - 1);
  const Order first = largest ? Order::kGreater : Order::kLess;
  for (int64_t row = 0, rows = values.size() / k; row < rows; ++row) {
    const int64_t start = row * length;
    const Offsets order = Sorted(line, [&](int64_t a, int64_t b) {
      return CompareTotally(operand.type(), Load(operand, start + a), Load(operand, start + b)) ==
             first;
    });
    for (int64_t i = 0; i < k; ++i) {
      values.CopyElement(row * k + i, operand, start + order[i]);
      indices.SetBits(row * k + i, order[i]);
    }
  }
  return results;
}

}  // namespace hlo2cpp::eval
