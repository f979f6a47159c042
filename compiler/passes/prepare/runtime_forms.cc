#include "compiler/passes/prepare/runtime_forms.h"

#include "compiler/hlo/graph/value.h"
#include "compiler/passes/analysis/graph.h"
#include "compiler/passes/prepare/canonical_convolutions.h"
#include "compiler/passes/prepare/canonical_dots.h"
#include "compiler/passes/prepare/long_reductions.h"
#include "compiler/passes/rewriting/dead_code.h"
#include "compiler/passes/rewriting/rewrite.h"
#include "compiler/routines/concatenate.h"
#include "compiler/routines/fft.h"

namespace hlo2cpp {
namespace {

Instruction* WithTable(Builder& builder, const Instruction& fft) {
  const FftTable kind = TableOf(fft);
  builder.set_origin({"twiddles", fft.origin.location, fft.origin.source});
  Instruction* table =
      builder.Add(Opcode::kFftTable, Shape(ElementType::kU8, {TableBytes(kind)}), {}, kind);
  builder.set_origin(fft.origin);
  return builder.Add(Opcode::kFftWithTable, fft.shape, {fft.operand(0), table}, fft.attributes);
}

Instruction* InTwoLevels(Builder& builder, const Instruction& concatenate) {
  llvm::SmallVector<Instruction*> groups;
  const size_t count = llvm::divideCeil(concatenate.operands.size(), kMaxConcatenatedParts);
  for (Builder::Operands rest = concatenate.operands; !rest.empty();) {
    const size_t size = rest.size() / (count - groups.size());
    groups.push_back(builder.Concatenate(rest.take_front(size), concatenate.dimensions()[0]));
    rest = rest.drop_front(size);
  }
  return builder.Concatenate(groups, concatenate.dimensions()[0]);
}

Instruction* RuntimeForm(Module& module, Builder& builder, const Instruction& op) {
  if (op.Is(Opcode::kGetTupleElement) && op.operand(0)->Is(Opcode::kWhile)) {
    const Value state = ValueOf(&op);  // A loop writes nothing for state that it only passes on.
    if (IsPassedThrough(*state.op, state.result)) return state.op->operand(state.result);
  }
  if (op.Is(Opcode::kConcatenate) && op.operands.size() > kMaxConcatenatedParts)
    return InTwoLevels(builder, op);
  if (op.Is(Opcode::kFft)) return WithTable(builder, op);
  if (Instruction* product = CanonicalizeDot(module, builder, op)) return product;
  if (Instruction* tree = SplitLongReduction(module, builder, op)) return tree;
  return CanonicalizeConvolution(builder, op);
}

}  // namespace

bool ChooseRuntimeForms(Module& module) {
  const bool changed = Rewrite(
      module, [&](Builder& builder, Instruction& op) { return RuntimeForm(module, builder, op); });
  if (changed) RemoveDeadCode(module);
  return changed;
}

}  // namespace hlo2cpp
