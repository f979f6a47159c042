// Runs the loops on either side of a product or convolution inside it, block by block, so that what
// passes between them stays in cache.
#ifndef HLO2CPP_COMPILER_SCHEDULE_FUSE_INTO_ROUTINES_H_
#define HLO2CPP_COMPILER_SCHEDULE_FUSE_INTO_ROUTINES_H_

#include <vector>

#include "compiler/cost/machine.h"
#include "compiler/schedule/clustering.h"

namespace hlo2cpp {

// A loop that reads a routine's result element by element becomes its epilogue.
std::vector<Step> AttachEpilogues(std::vector<Step> steps, const Results& results);
Decision CanBeEpilogue(const Step& loop, const Step& routine);

// A loop that makes a large operand for one routine alone becomes a prologue.
std::vector<Step> AttachPrologues(std::vector<Step> steps, const Results& results,
                                  const Machine& machine);

// Gives each softmax-dot the step just before it, which PlaceValues has made to compute its scores,
// and the product that those come from, if nothing else needs that.
std::vector<Step> AttachScores(std::vector<Step> steps, const Results& results);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_FUSE_INTO_ROUTINES_H_
