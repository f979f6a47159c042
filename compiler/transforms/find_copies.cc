#include "compiler/transforms/find_copies.h"

#include <utility>

#include "compiler/cost/cost_model.h"
#include "compiler/ir/clone.h"

namespace hlo2cpp::ir {
namespace {

// A loop would widen these to 32 bits and back, and a short `memcpy` is inlined as one move.
constexpr int64_t kMinNarrowCopyBytes = kVectorLanes;

std::optional<Extent> StrideIn(const Op& loop, const Op& access) {
  return access.index().Stride(loop.Get<For>().variable.id);
}

// Whether a loop only loads an element and stores it, to the next place in another array.
bool MovesElements(const Op& loop) {
  if (!loop.Is<For>() || !loop.Get<For>().has_constant_bounds() || loop.body().size() != 2)
    return false;
  const Op& load = *loop.body()[0];
  const Op& store = *loop.body()[1];
  if (!load.Is<Load>() || !store.Is<Store>() || store.operands[0] != &load) return false;
  const Buffer& source = *load.buffer();
  return source.type == store.buffer()->type && !source.may_change() && StrideIn(loop, store) == 1;
}

bool IsLongCopy(const Op& loop) {
  if (!MovesElements(loop) || StrideIn(loop, *loop.body()[0]) != 1) return false;
  const ElementType type = loop.body()[0]->buffer()->type;
  return loop.Get<For>().max_trips() * ByteWidth(type) >=
         (BitWidth(type) < 32 ? kMinNarrowCopyBytes : kMinCopyCallBytes);
}

bool IsTransposition(const Op& outer) {
  if (outer.body().size() != 1 || !MovesElements(*outer.body()[0])) return false;
  const Op& inner = *outer.body()[0];
  const Op& load = *inner.body()[0];
  const auto advances = [](std::optional<Extent> stride) {
    return stride && *stride != 0 && stride->min() >= 0;
  };
  return outer.Get<For>().order == For::Order::kParallel &&
         outer.Get<For>().has_constant_bounds() &&
         outer.Get<For>().max_trips() >= kMinTransposedSide &&
         inner.Get<For>().max_trips() >= kMinTransposedSide && StrideIn(outer, load) == 1 &&
         advances(StrideIn(inner, load)) && advances(StrideIn(outer, *inner.body()[1]));
}

Kind AsCopy(const Op& outer) {
  const Op& inner = HasLoop(outer.body()) ? *outer.body()[0] : outer;
  const Op& load = *inner.body()[0];
  const Op& store = *inner.body()[1];
  Mapping first;
  for (const Op* loop : {&outer, &inner})
    first.Set(loop->Get<For>().variable.id, loop->Get<For>().begin);
  const Access source = *first.MapHeader(load).access();
  const Access target = *first.MapHeader(store).access();
  const auto trips = [](const Op& loop) { return loop.Get<For>().length(); };
  if (&inner == &outer) return Copy{source, target, trips(outer)};
  return CopyTransposed{
      source, target, trips(inner), trips(outer), *StrideIn(inner, load), *StrideIn(outer, store)};
}

}  // namespace

void FindCopies(Function& kernel) {
  Walk(kernel.body, [](Op& op) {
    if (auto* loop = op.GetIf<For>()) loop->is_copy = IsLongCopy(op) || IsTransposition(op);
  });
}

void ReplaceCopyLoops(Function& kernel) {
  Walk(kernel.body, [](Op& op) {
    if (op.Is<For>() && op.Get<For>().is_copy) op = {AsCopy(op)};
  });
}

}  // namespace hlo2cpp::ir
