#include "compiler/transforms/unread_buffers.h"

#include "compiler/transforms/clean_up.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::ir {
namespace {

using Buffers = llvm::DenseSet<const Buffer*>;

// The buffer that an op only allocates or stores to, or null.
const Buffer* TargetOf(const Op& op) {
  if (const auto* allocate = op.GetIf<Allocate>()) return allocate->buffer;
  const auto* store = op.GetIf<Store>();
  return store != nullptr ? store->access.buffer : nullptr;
}

Buffers FindUnread(const Block& body) {
  Buffers unread;
  Walk(body, [&](const Op& op) {
    if (op.Is<Allocate>() && TargetOf(op)->storage == Buffer::Storage::kStack) {
      unread.insert(TargetOf(op));
    } else if (TargetOf(op) == nullptr) {
      ForEachField<const Buffer*>(op, [&](const Buffer* buffer) { unread.erase(buffer); });
    }
  });
  return unread;
}

void Remove(const Buffers& unread, Block& block) {
  llvm::erase_if(block, [&](const auto& op) { return unread.contains(TargetOf(*op)); });
  for (const auto& op : block) {
    for (Block& inner : op->blocks) Remove(unread, inner);
  }
}

}  // namespace

void RemoveUnreadBuffers(Program& program) {
  for (const auto& function : program.functions) {
    // The values that were stored may have been all that read another buffer.
    for (Buffers unread; !(unread = FindUnread(function->body)).empty();) {
      Remove(unread, function->body);
      RemoveDeadOps(function->body);
    }
  }
}

}  // namespace hlo2cpp::ir
