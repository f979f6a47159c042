#include "compiler/transforms/spill_arguments.h"

#include <vector>
#include "compiler/cost/limits.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp::ir {

void SpillArguments(Program& program) {
  llvm::DenseSet<const Buffer*> spilled;
  ForEachCall(program, [&](const Call& call) {
    std::vector<const Buffer*> on_stack;
    for (const Access& start : call.arguments) {
      if (start.buffer->storage == Buffer::Storage::kStack) on_stack.push_back(start.buffer);
    }
    if (on_stack.size() > kMaxParameters) spilled.insert(on_stack.begin(), on_stack.end());
  });
  for (Buffer& buffer : program.buffers) {
    if (spilled.contains(&buffer)) buffer.storage = Buffer::Storage::kArena;
  }
}

}  // namespace hlo2cpp::ir
