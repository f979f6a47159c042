// Gives a kernel a parameter for each buffer that it touches, and keeps what its call must pass.
#ifndef HLO2CPP_COMPILER_LOWER_KERNEL_PARAMETERS_H_
#define HLO2CPP_COMPILER_LOWER_KERNEL_PARAMETERS_H_

#include <string>
#include <vector>
#include "compiler/ir/program.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

class KernelParameters {
 public:
  KernelParameters(ir::Program& program, ir::Function& kernel)
      : program_(program), kernel_(kernel) {}

  // The parameter that stands for a buffer. It is made on first use, with `shape`.
  ir::Buffer* For(const ir::Buffer& buffer, const std::string& name, const Shape& shape);
  // Null if the kernel has not needed one.
  const ir::Buffer* Find(const ir::Buffer* buffer) const { return parameters_.lookup(buffer); }
  // It lacks any indices.
  ir::Call MakeCall() const { return {&kernel_, {}, arguments_}; }

 private:
  ir::Program& program_;
  ir::Function& kernel_;
  llvm::DenseMap<const ir::Buffer*, ir::Buffer*> parameters_;
  std::vector<ir::Access> arguments_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_KERNEL_PARAMETERS_H_
