// Prints the calls of the runtime's routines and of the user's functions.
#ifndef HLO2CPP_COMPILER_EMIT_CODE_CALL_PRINTER_H_
#define HLO2CPP_COMPILER_EMIT_CODE_CALL_PRINTER_H_

#include "compiler/emit/code/expressions.h"

namespace hlo2cpp {

// What printing a statement needs from the function that it is in.
struct FunctionText {
  Definitions& definitions;
  CodeWriter& out;
  Pointers& pointers;
  Expressions& expressions;
};

// `lambda` names the parameters of one callback, and returns the start of a lambda that has them.
// `print_block` prints that callback's body.
void PrintRoutineCall(const ir::CallRoutine& call, const FunctionText& text,
                      llvm::function_ref<std::string(size_t callback)> lambda,
                      llvm::function_ref<void(size_t callback)> print_block);

void PrintUserCall(const ir::CallUser& call, const FunctionText& text);

// The instance's threads, at the sizes where they repay their handoff.
std::string WorkersText(ir::ThreadThreshold threshold);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_EMIT_CODE_CALL_PRINTER_H_
