#include "compiler/transforms/private_arrays.h"

#include <utility>

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace hlo2cpp::ir {
namespace {

class Finder {
 public:
  void Visit(const Op& op) {
    if (const auto* call = op.GetIf<Call>()) {
      for (const auto [argument, parameter] :
           llvm::zip(call->arguments, call->callee->parameters)) {
        Join(argument.buffer, parameter);
        if (argument.Offset() != 0) exposed_.insert(parameter);
      }
    } else if (const auto* loop = op.GetIf<While>()) {
      for (const DoubleBuffer pair : loop->double_buffers) Join(pair.current, pair.next);
    } else if (!op.Is<Allocate>() && !IsWholeCopy(op)) {
      ForEachField<const Buffer*>(op, [&](const Buffer* buffer) { exposed_.insert(buffer); });
    }
  }

  std::vector<PrivateArray> Arrays(Program& program) {
    llvm::MapVector<const Buffer*, std::vector<Buffer*>> classes;
    for (Buffer& buffer : program.buffers)
      classes[same_.getOrInsertLeaderValue(&buffer)].push_back(&buffer);
    std::vector<PrivateArray> arrays;
    for (auto& [leader, buffers] : classes) {
      const auto allocated =
          llvm::find_if(buffers, [](const Buffer* each) { return each->is_allocated(); });
      if (allocated != buffers.end() &&
          llvm::all_of(buffers, [&](const Buffer* each) { return IsPrivate(*each); }))
        arrays.push_back({*allocated, buffers});
    }
    return arrays;
  }

 private:
  static bool IsWholeCopy(const Op& op) {
    const auto* copy = op.GetIf<Copy>();
    return copy != nullptr && copy->count == copy->source.buffer->element_count() &&
           copy->count == copy->target.buffer->element_count();
  }

  bool IsPrivate(const Buffer& buffer) const {
    using Storage = Buffer::Storage;
    return !exposed_.contains(&buffer) &&
           (buffer.storage == Storage::kParameter || buffer.storage == Storage::kArena ||
            buffer.storage == Storage::kWorker);
  }

  void Join(const Buffer* a, const Buffer* b) {
    same_.unionSets(a, b);
    if (a->element_count() != b->element_count() || a->type != b->type) exposed_.insert(a);
  }

  llvm::EquivalenceClasses<const Buffer*> same_;
  llvm::DenseSet<const Buffer*> exposed_;
};

}  // namespace

std::vector<PrivateArray> FindPrivateArrays(Program& program) {
  Finder finder;
  for (const auto& function : program.functions) {
    if (!function->is_kernel()) Walk(function->body, [&](const Op& op) { finder.Visit(op); });
  }
  return finder.Arrays(program);
}

}  // namespace hlo2cpp::ir
