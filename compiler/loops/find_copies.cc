#include "compiler/loops/find_copies.h"

namespace hlo2cpp {
namespace {

constexpr int64_t kMinCopyBytes = 4096;
constexpr int64_t kMinNarrowCopyBytes = 16;

bool IsWorthACopy(const Kernel& kernel, const Op& op) {
  if (!op.Is(Op::Kind::kFor) || !op.loop.trips() || op.body.size() != 2) return false;
  const Op& load = *op.body[0];
  const Op& store = *op.body[1];
  if (!load.Is(Op::Kind::kLoad) || !store.Is(Op::Kind::kStore) || store.operands[0] != &load)
    return false;
  const Array& source = kernel.arrays[load.array];
  return source.type == kernel.arrays[store.array].type && !source.is_written &&
         !source.may_overlap && load.index.Stride(op.loop.variable) == 1 &&
         store.index.Stride(op.loop.variable) == 1 &&
         *op.loop.trips() * ByteWidth(source.type) >=
             (BitWidth(source.type) < 32 ? kMinNarrowCopyBytes : kMinCopyBytes);
}

void FindIn(const Kernel& kernel, Block& block) {
  for (const auto& op : block) {
    op->loop.is_copy = IsWorthACopy(kernel, *op);
    FindIn(kernel, op->body);
  }
}

}  // namespace

void FindCopies(Kernel& kernel) { FindIn(kernel, kernel.body); }

}  // namespace hlo2cpp
