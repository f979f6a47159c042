#include "compiler/emit/code/calling_conventions.h"

#include <utility>

#include "compiler/cost/limits.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {
namespace {

using ir::Buffer;
using Storage = Buffer::Storage;
using BufferSet = llvm::DenseSet<const Buffer*>;

// What a buffer is looked up in.
Storage HomeOf(const Buffer& buffer) {
  return buffer.storage == Storage::kInstance ? Storage::kArena : buffer.storage;
}

// They have one home. Each function of a library has a buffer of its own for what they all share.
bool AreOnePlace(const ir::Access& a, const ir::Access& b) {
  if (!(a.Offset() == b.Offset())) return false;
  const Buffer &first = *a.buffer, &second = *b.buffer;
  if (first.storage != Storage::kConstant) return first.number == second.number;
  return first.literal == second.literal || *first.literal == *second.literal;
}

// The pointers to these move while a loop runs, so only their function knows where they are.
BufferSet DoubleBuffered(const ir::Program& program) {
  BufferSet buffers;
  for (const auto& function : program.functions) {
    Walk(function->body, [&](const ir::Op& op) {
      if (op.Is<ir::While>())
        ir::ForEachField<const Buffer*>(op, [&](const Buffer* buffer) { buffers.insert(buffer); });
    });
  }
  return buffers;
}

// First those that are only given to the model, and if that is not enough, those that it computes.
void ChooseWhatIsFound(const ir::Function& function, llvm::ArrayRef<const ir::Call*> calls,
                       const BufferSet& moving, CallingConvention& convention) {
  for (const bool is_given : {true, false}) {
    if (function.parameters.size() - convention.found.size() <= kMaxParameters) return;
    for (size_t i = 0; i < function.parameters.size(); ++i) {
      const Buffer& first = *calls[0]->arguments[i].buffer;
      bool can_find = is_given
                          ? first.storage < Storage::kParameter && first.storage != Storage::kResult
                          : first.storage == Storage::kResult || first.storage == Storage::kArena;
      std::vector<const ir::Access*> starts;
      for (const ir::Call* call : calls) {
        const Buffer* buffer = starts.emplace_back(&call->arguments[i])->buffer;
        can_find &= HomeOf(*buffer) == HomeOf(first) && !moving.contains(buffer);
      }
      if (can_find) convention.found[function.parameters[i]] = std::move(starts);
    }
  }
}

void NoteUse(const Buffer& buffer, CallingConvention& convention) {
  convention.takes_context |=
      buffer.storage == Storage::kWeight || HomeOf(buffer) == Storage::kArena;
  convention.takes_args |= buffer.storage == Storage::kArgument;
  convention.takes_results |= buffer.storage == Storage::kResult;
}

}  // namespace

CallingConventions::CallingConventions(const ir::Program& program) {
  llvm::DenseMap<const ir::Function*, std::vector<const ir::Call*>> calls;
  ForEachCall(program, [&](const ir::Call& call) {
    numbers_[&call] = calls[call.callee].size();
    calls[call.callee].push_back(&call);
  });
  const BufferSet moving = DoubleBuffered(program);
  for (const auto& function : program.functions) {
    CallingConvention convention;
    convention.takes_context = !function->is_kernel();
    convention.takes_args = convention.takes_results = function->role == ir::Function::Role::kRun;
    if (calls.count(function.get()) != 0)
      ChooseWhatIsFound(*function, calls[function.get()], moving, convention);
    for (const auto& [parameter, starts] : convention.found) {
      NoteUse(*starts[0]->buffer, convention);
      for (const ir::Access* start : starts)
        convention.takes_call_number |= !AreOnePlace(*start, *starts[0]);
    }
    Walk(function->body, [&](const ir::Op& op) {
      ir::ForEachField<const Buffer*>(op, [&](const Buffer* buffer) {
        if (buffer != nullptr) NoteUse(*buffer, convention);
      });
      convention.uses_sizes |= UsesSizes(op);
      if (!op.Is<ir::Call>()) return;
      convention.uses_sizes |= Of(*op.Get<ir::Call>().callee).uses_sizes;
      convention.takes_args |= Of(*op.Get<ir::Call>().callee).takes_args;
      convention.takes_results |= Of(*op.Get<ir::Call>().callee).takes_results;
    });
    conventions_[function.get()] = std::move(convention);
  }
}

}  // namespace hlo2cpp
