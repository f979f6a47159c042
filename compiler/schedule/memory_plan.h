// Creates buffers, notes when each is in use, and in the end lays them out.
#ifndef HLO2CPP_COMPILER_SCHEDULE_MEMORY_PLAN_H_
#define HLO2CPP_COMPILER_SCHEDULE_MEMORY_PLAN_H_

#include <map>
#include <string>
#include <vector>

#include "compiler/schedule/live_blocks.h"
#include "compiler/schedule/program.h"
#include "runtime/workers.h"

namespace hlo2cpp {

class MemoryPlan {
 public:
  explicit MemoryPlan(Program& program) : program_(program) {}

  Buffer* Add(Buffer::Kind kind, std::string name, const Shape& shape, int64_t number = 0);
  // On the stack if it is small, or else in the arena.
  const Buffer* AddTemporary(std::string name, const Shape& shape);
  // In a part of the arena that nothing else uses.
  const Buffer* AddLasting(std::string name, int64_t bytes);
  const Buffer* ConstantOf(const Instruction& constant);

  // Gives a step the scratch and tables that the runtime needs, and the buffers of its tiles.
  // `loop` is the while whose body holds the step, if any, and `is_invariant` knows its buffers.
  void Equip(Step& step, Step* loop, llvm::function_ref<bool(const Buffer*)> is_invariant);

  // Gives offsets to the arena buffers of a function that is complete. Each function has its own
  // part of the arena, since none recurses.
  void LayOut(const Function& function);

 private:
  void EquipTiles(Step& step);
  void AddTable(Step& routine);
  // Weights are packed before `outer`, or once and for all if that is null.
  void PackWeights(Step& product, int64_t tile_count, Step* outer);
  const Buffer* AddAligned(std::string name, int64_t bytes);
  void Trace(llvm::ArrayRef<Step> steps);
  void Touch(const Buffer* buffer);
  void TouchOperands(const Step& step);

  Program& program_;
  int64_t stack_bytes_ = 0;
  llvm::DenseMap<const Literal*, const Buffer*> constants_;
  std::map<std::string, const Buffer*> tables_;

  llvm::DenseMap<const Buffer*, size_t> block_of_;  // For the temporaries of the current function.
  std::vector<Buffer*> temporaries_;
  std::vector<LiveBlock> blocks_;
  int64_t time_ = 0;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_MEMORY_PLAN_H_
