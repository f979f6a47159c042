#include "compiler/ir/equality.h"

#include <utility>
#include "compiler/hlo/graph/input_limits.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"

namespace hlo2cpp::ir {
namespace {

// Makes every access one to the start of the same buffer, and returns the types that are lost.
llvm::SmallVector<ElementType> ForgetMemory(Op& op) {
  static const Buffer kAnywhere{Buffer::Storage::kParameter, "", ElementType::kU8, {kMaxElements}};
  llvm::SmallVector<ElementType> types;
  RewriteFields<Access>(op, [](Access& access) {
    access.position[0] = access.position[0] - access.position[0].constant().constant();
  });
  RewriteFields<const Buffer*>(op, [&](const Buffer*& buffer) {
    if (buffer != nullptr) types.push_back(std::exchange(buffer, &kAnywhere)->type);
  });
  return types;
}

// Pairs what `b` defines with what `a` does, and compares their uses under that pairing.
class Matcher {
 public:
  bool MatchButForMemory(const Op& a, const Op& b) {
    forgets_memory_ = true;
    return Match(a, b);
  }

  bool Match(const Function& a, const Function& b) {
    if (a.role != b.role || a.is_inline != b.is_inline ||
        a.index_parameters.size() != b.index_parameters.size() ||
        a.parameters.size() != b.parameters.size()) {
      return false;
    }
    for (const auto [x, y] : llvm::zip(a.index_parameters, b.index_parameters))
      variables_[y.id] = x.id;
    for (const auto [x, y] : llvm::zip(a.parameters, b.parameters)) {
      if (!AreAlike(*x, *y)) return false;
      buffers_[y] = x;
    }
    return Match(a.body, b.body);
  }

 private:
  static bool AreAlike(const Buffer& a, const Buffer& b) {
    return a.type == b.type && a.is_written == b.is_written && a.may_overlap == b.may_overlap &&
           RowMajorStrides(a.bounds()) == RowMajorStrides(b.bounds());
  }

  bool Match(const Block& a, const Block& b) {
    return a.size() == b.size() &&
           std::equal(a.begin(), a.end(), b.begin(),
                      [&](const auto& x, const auto& y) { return Match(*x, *y); });
  }

  bool Match(const Op& a, const Op& b) {
    if (a.kind.index() != b.kind.index() || a.blocks.size() != b.blocks.size()) return false;
    ops_[&b] = &a;
    llvm::SmallVector<VariableId> defined;
    ForEachField<Binding>(a, [&](const Binding& binding) { defined.push_back(binding.id); });
    Op mapped = b.Header();
    size_t next = 0;
    RewriteFields<Binding>(mapped, [&](Binding& binding) {
      if (next < defined.size()) binding.id = variables_[binding.id] = defined[next++];
    });
    RewriteFields<Index>(mapped, [&](Index& index) {
      index = index.Rename(
          [&](VariableId id) { return id == kLaneCount ? id : variables_.lookup(id); });
    });
    RewriteFields<const Buffer*>(mapped, [&](const Buffer*& buffer) {
      if (const Buffer* paired = buffers_.lookup(buffer)) buffer = paired;
    });
    Op original = a.Header();
    if (forgets_memory_ && ForgetMemory(original) != ForgetMemory(mapped)) return false;
    const auto is_same_value = [&](const Op* x, const Op* y) {
      return x == ops_.lookup(y) || (x->Is<Constant>() && x->kind == y->kind && x->type == y->type);
    };
    return original.kind == mapped.kind && a.type == b.type && a.lanes == b.lanes &&
           std::equal(a.operands.begin(), a.operands.end(), b.operands.begin(), b.operands.end(),
                      is_same_value) &&
           std::equal(a.blocks.begin(), a.blocks.end(), b.blocks.begin(),
                      [&](const Block& x, const Block& y) { return Match(x, y); });
  }

  bool forgets_memory_ = false;
  llvm::DenseMap<const Op*, const Op*> ops_;
  llvm::DenseMap<VariableId, VariableId> variables_;
  llvm::DenseMap<const Buffer*, const Buffer*> buffers_;
};

}  // namespace

bool AreEqual(const Function& a, const Function& b) { return Matcher().Match(a, b); }

bool AreEqualButForMemory(const Op& a, const Op& b) { return Matcher().MatchButForMemory(a, b); }

size_t StructuralHash(const Function& function) {
  llvm::DenseMap<const void*, size_t> numbers;
  for (const Buffer* parameter : function.parameters)
    numbers.try_emplace(parameter, numbers.size());
  llvm::hash_code hash = llvm::hash_value(function.parameters.size());
  Walk(function.body, [&](const Op& op) {
    numbers.try_emplace(&op, numbers.size());
    const auto* constant = op.GetIf<Constant>();
    const Range reach = op.Is<For>() ? op.Get<For>().end.range() : op.index().range();
    hash = llvm::hash_combine(hash, op.kind.index(), op.type, op.opcode().value_or(Opcode::kCopy),
                              constant != nullptr ? constant->bits : 0, numbers.lookup(op.buffer()),
                              reach.min, reach.max);
    for (const Op* operand : op.operands) hash = llvm::hash_combine(hash, numbers.lookup(operand));
  });
  return hash;
}

}  // namespace hlo2cpp::ir
