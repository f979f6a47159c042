// The buffers that outlast a run: the caller's, and the instance's weights and state.
#ifndef HLO2CPP_COMPILER_LOWER_GLOBALS_H_
#define HLO2CPP_COMPILER_LOWER_GLOBALS_H_

#include <string>

#include "compiler/lower/buffer_assignment.h"

namespace hlo2cpp {

class Globals {
 public:
  // Prepare computes the weights from number `first_derived` on.
  Globals(ir::Program& program, int64_t first_derived)
      : program_(program), first_derived_(first_derived) {}

  // A state is one buffer, as an argument and as a result of every function.
  Frame EntryFrame(const LibraryFunction& function);
  // Those that are no weights follow the arguments of the last frame.
  Buffers ElidedConstants(const Module& module);
  // Call it once the runs' elided constants have been seen.
  Buffers DerivedWeights(size_t count) const;

 private:
  ir::Buffer* Add(ir::Buffer::Storage storage, const std::string& name, const Shape& shape,
                  int64_t number = 0);
  ir::Buffer* Argument(const std::string& name, const Shape& shape);
  ir::Buffer* Weight(int64_t number, const std::string& name, const Shape& shape);
  ir::Buffer* State(int64_t number, const Instruction& value);

  ir::Program& program_;
  const int64_t first_derived_;
  llvm::DenseMap<int64_t, ir::Buffer*> weights_;
  llvm::DenseMap<int64_t, ir::Buffer*> states_;
  int64_t argument_count_ = 0;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_GLOBALS_H_
