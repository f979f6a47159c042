// What a step computes and touches, as the graph defines it. These are the counts by which speed is
// judged, so they leave out whatever the code wastes: recomputing, packing and reading again.
#ifndef HLO2CPP_COMPILER_SCHEDULE_STEP_SUMMARY_H_
#define HLO2CPP_COMPILER_SCHEDULE_STEP_SUMMARY_H_

#include <vector>

#include "compiler/schedule/step.h"

namespace hlo2cpp {

struct StepSummary {
  // Those that are computed inline too, each before its operands.
  std::vector<const Instruction*> ops;
  // Arithmetic of any type. A multiply-add is 2, a conversion 0, and another op on an element 1.
  double flops = 0;
  // Of the elements that it reads or writes, each counted once.
  double bytes = 0;
};

// Of one execution, with its prologues and epilogue. Not for control flow or tiles, which only hold
// other steps.
StepSummary Summarize(const Step& step);

// The bytes that `op` would move if it were a step by itself.
double UnfusedBytes(const Instruction& op);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_STEP_SUMMARY_H_
