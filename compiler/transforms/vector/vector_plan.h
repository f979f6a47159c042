// Chooses, by a cost model, which loops of a kernel become vector loops, and how far each is
// unrolled. Any loop may be chosen, not only an innermost one, and usually it is the one that makes
// the accesses contiguous.
#ifndef HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VECTOR_PLAN_H_
#define HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VECTOR_PLAN_H_

#include <string>
#include <vector>

#include "compiler/ir/program.h"
#include "llvm/ADT/DenseMap.h"

namespace hlo2cpp::ir {

// For each chosen loop, how many vectors it keeps in flight. No chosen loop is within another.
using VectorPlan = llvm::DenseMap<const Op*, int>;

// Adds to `notes` why any innermost loop that is worth a word stays scalar.
VectorPlan PlanVectors(const Function& kernel, std::vector<std::string>& notes);

// The same loops, which are those of contiguous accesses, but unrolled only to keep sums in
// registers.
VectorPlan PlanOneLane(const Function& kernel);

// The ops that the kernel would take under that plan.
double PlannedCost(const Function& kernel);

// How often an op's blocks are taken to run.
double ExpectedTrips(const Op& op);

// For each op of a block, about how many cycles after the block's start its value is ready.
llvm::DenseMap<const Op*, int64_t> ReadyTimes(const Block& block);

}  // namespace hlo2cpp::ir

#endif  // HLO2CPP_COMPILER_TRANSFORMS_VECTOR_VECTOR_PLAN_H_
