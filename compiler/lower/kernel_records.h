// Describes the statements of a run, for profiles and for reports on a module.
#ifndef HLO2CPP_COMPILER_LOWER_KERNEL_RECORDS_H_
#define HLO2CPP_COMPILER_LOWER_KERNEL_RECORDS_H_

#include "compiler/lower/context.h"

namespace hlo2cpp {

// Their numbers are left to the caller. The step is neither tiled nor control flow.
ir::KernelRecord RecordOf(const Step& step, const Computation& computation,
                          const LoweringContext& context);
ir::KernelRecord RecordOf(BufferCopy copy, const Computation& computation);

// Sets how often a run calls each kernel.
void CountCalls(ir::Program& program);

// Of a kernel that computes `roots` from what `step` reads. Its parameters are left null.
ir::Formula FormulaOf(const Step& step, llvm::ArrayRef<const Instruction*> roots);
// For a kernel that has a few elements of each of very many instructions.
std::string BriefProvenance(llvm::ArrayRef<const Origin*> origins);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_LOWER_KERNEL_RECORDS_H_
