#include "compiler/loops/find_copies.h"

#include "compiler/schedule/limits.h"

namespace hlo2cpp {
namespace {

constexpr int64_t kMinCopyBytes = 4096;
constexpr int64_t kMinNarrowCopyBytes = 16;

// Whether a loop only loads an element and stores it, to the next place in another array.
bool MovesElements(const Kernel& kernel, const Op& op) {
  if (!op.Is(Op::Kind::kFor) || !op.loop.trips() || op.body.size() != 2) return false;
  const Op& load = *op.body[0];
  const Op& store = *op.body[1];
  if (!load.Is(Op::Kind::kLoad) || !store.Is(Op::Kind::kStore) || store.operands[0] != &load)
    return false;
  const Array& source = kernel.arrays[load.array];
  return source.type == kernel.arrays[store.array].type && !source.is_written &&
         !source.may_overlap && store.index.Stride(op.loop.variable) == 1;
}

bool IsLongCopy(const Kernel& kernel, const Op& op) {
  if (!MovesElements(kernel, op) || op.body[0]->index.Stride(op.loop.variable) != 1) return false;
  const ElementType type = kernel.arrays[op.body[0]->array].type;
  return *op.loop.trips() * ByteWidth(type) >=
         (BitWidth(type) < 32 ? kMinNarrowCopyBytes : kMinCopyBytes);
}

bool IsTransposition(const Kernel& kernel, const Op& outer) {
  if (!outer.Is(Op::Kind::kFor) || outer.body.size() != 1 || !MovesElements(kernel, *outer.body[0]))
    return false;
  const Op& inner = *outer.body[0];
  const Op& load = *inner.body[0];
  return outer.loop.trips() >= kMinTransposedSide && inner.loop.trips() >= kMinTransposedSide &&
         BitWidth(kernel.arrays[load.array].type) >= 32 &&
         load.index.Stride(outer.loop.variable) == 1 &&
         load.index.Stride(inner.loop.variable) > 0 &&
         inner.body[1]->index.Stride(outer.loop.variable) > 0;
}

void FindIn(const Kernel& kernel, Block& block) {
  for (const auto& op : block) {
    op->loop.is_copy = IsLongCopy(kernel, *op) || IsTransposition(kernel, *op);
    FindIn(kernel, op->body);
  }
}

}  // namespace

void FindCopies(Kernel& kernel) { FindIn(kernel, kernel.body); }

}  // namespace hlo2cpp
