// Replaces a comparator by keys that are computed once for each element, and can be radix-sorted.
#ifndef HLO2CPP_COMPILER_PASSES_NORMALIZE_SORT_KEYS_H_
#define HLO2CPP_COMPILER_PASSES_NORMALIZE_SORT_KEYS_H_

#include <optional>

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/builder.h"
#include "compiler/passes/rewriting/expression.h"

namespace hlo2cpp {

// Unsigned integers of the width of `x` that ascend as it does, floats in their total order.
Expr AscendingBits(Expr x);

// Unsigned bits as u32, or as u64 if they need it.
Expr WidenToKey(Expr bits);

// If `comparator` is f(a) < f(b) or f(a) > f(b), or compares several such functions
// lexicographically and these fit into 64 bits: u32 or u64 keys for `operands` that ascend in its
// order. Otherwise builds nothing.
std::optional<Expr> BuildSortKeys(Builder& b, const Computation& comparator,
                                  Builder::Operands operands);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_NORMALIZE_SORT_KEYS_H_
