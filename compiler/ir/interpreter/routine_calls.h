// Stands in for the runtime's routines, by evaluating the ops that they were made from.
#ifndef HLO2CPP_COMPILER_IR_INTERPRETER_ROUTINE_CALLS_H_
#define HLO2CPP_COMPILER_IR_INTERPRETER_ROUTINE_CALLS_H_

#include "compiler/ir/interpreter/machine.h"

namespace hlo2cpp::ir {

// Runs one of the op's callbacks on these indices, and returns what it yields, if anything.
using CallbackRunner = llvm::function_ref<bool(size_t callback, llvm::ArrayRef<int64_t> indices)>;

void InterpretRoutine(const CallRoutine& call, Machine& machine, CallbackRunner run_callback);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_IR_INTERPRETER_ROUTINE_CALLS_H_
