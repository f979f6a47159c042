// Decides how each function gets its buffers. A handful are passed. A function that has more finds
// them for itself, among the weights, the arguments and so on, by the number of the call.
#ifndef HLO2CPP_COMPILER_EMIT_CODE_CALLING_CONVENTIONS_H_
#define HLO2CPP_COMPILER_EMIT_CODE_CALLING_CONVENTIONS_H_

#include <vector>

#include "compiler/ir/program.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp {

struct CallingConvention {
  bool IsPassed(const ir::Buffer* parameter) const { return found.count(parameter) == 0; }

  // For each parameter that is not passed, what it is in each call.
  llvm::DenseMap<const ir::Buffer*, std::vector<const ir::Access*>> found;
  // What comes before the function's own indices and buffers, in this order.
  bool takes_context = false;
  bool takes_args = false;
  bool takes_results = false;
  bool takes_call_number = false;
  // A kernel then takes them next. Any other function has them from its context.
  bool uses_sizes = false;
};

class CallingConventions {
 public:
  explicit CallingConventions(const ir::Program& program);

  const CallingConvention& Of(const ir::Function& function) const {
    return conventions_.find(&function)->second;
  }
  // Among the calls of its callee.
  size_t NumberOf(const ir::Call& call) const { return numbers_.lookup(&call); }

 private:
  llvm::DenseMap<const ir::Function*, CallingConvention> conventions_;
  llvm::DenseMap<const ir::Call*, size_t> numbers_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CODE_CALLING_CONVENTIONS_H_
