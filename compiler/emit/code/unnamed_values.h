// Finds the values that need no C++ variable of their own.
#ifndef HLO2CPP_COMPILER_EMIT_CODE_UNNAMED_VALUES_H_
#define HLO2CPP_COMPILER_EMIT_CODE_UNNAMED_VALUES_H_

#include "compiler/ir/op.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace hlo2cpp {

class UnnamedValues {
 public:
  explicit UnnamedValues(const ir::Block& body) { Visit(body); }

  // Whether it may be written inside its one user, since no statement lies between them.
  bool CanNest(const ir::Op& op) const { return nested_.contains(&op); }
  // Whether it reads a variable that still holds the same value wherever it is used.
  bool IsCurrentRead(const ir::Op& op) const {
    return op.Is<ir::Read>() && !stale_reads_.contains(&op);
  }

 private:
  void Visit(const ir::Block& block);
  void Use(const ir::Op& value);

  // A stretch is the ops between two statements.
  int stretch_ = 0;
  llvm::DenseMap<const ir::Op*, int> stretch_of_;
  llvm::DenseMap<const ir::Op*, int> last_assigned_;  // The stretch, for each variable.
  llvm::DenseMap<const ir::Op*, int> uses_;
  llvm::DenseSet<const ir::Op*> nested_;
  llvm::DenseSet<const ir::Op*> stale_reads_;
};

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CODE_UNNAMED_VALUES_H_
