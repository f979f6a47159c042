// The one cost model, which placement, tiling, vectorising and threading all ask. Work is counted
// in ops: what one arithmetic pipe does in a cycle, to a scalar or to a vector. OpcodeInfo::cost
// gives those of the elementwise ops. `python -m benchmarks.cost_model` holds it against the clock.
#ifndef HLO2CPP_COMPILER_COST_COST_MODEL_H_
#define HLO2CPP_COMPILER_COST_COST_MODEL_H_

#include <cstdint>

#include "compiler/cost/limits.h"
#include "compiler/cost/machine.h"
#include "compiler/hlo/graph/opcode.h"

namespace hlo2cpp {

// Memory that is in the first cache.
inline constexpr double kLoadCost = 1;
// It retires every other cycle, and its line must be fetched first.
inline constexpr double kStoreCost = 2 * kOpsPerCycle;
// For each lane of a gather or of a strided store: an index, an access and a shuffle.
inline constexpr double kLaneAccessCost = 4;
// The same for a whole vector, before it is known whether shuffles will do instead. A mean of the
// two, weighted to shuffles, since small strides are the more common.
inline constexpr double kScatteredLoadCost = 3 * kLaneAccessCost;
inline constexpr double kNarrowingCost = 4;       // Rounding to a narrow float takes integer ops.
inline constexpr double kPredConversionCost = 2;  // A change of width, and a compare or a select.

// Loops.
inline constexpr double kLoopCost = 1;     // An add, and a compare that is fused with its branch.
inline constexpr double kPartialCost = 3;  // Making the mask of a last, partial vector.
inline constexpr double kScanSteps = 5;    // Four within a vector, and one from it to the next.
inline constexpr double kFoldCost = 14;    // Four shuffles and adds in a chain, partly overlapped.

// For each element that a sort, an FFT or a factorisation reads or writes: some ten passes of a few
// ops.
inline constexpr double kRoutineCost = 64;
inline constexpr double kMultiplyAddsPerCycle = kOpsPerCycle * kVectorLanes;

// An op that costs as much as `exp` is a call of a math function. Those have only vector code, so
// one element takes as long as a vector of them.
inline bool IsMathFunction(Opcode opcode) { return Info(opcode).cost >= Info(Opcode::kExp).cost; }

// An array that would not fill one vector is broken into scalars, which stay in registers.
inline constexpr int64_t kMaxScalarizedElements = kVectorLanes - 1;
// A shorter reduction is written out. Vectorised, its fold would cost more than its terms.
inline constexpr int64_t kMaxUnrolledTrips = 9;
// Writing out a `while` makes its indices constants, so that small arrays can stay in registers.
// With more trips than this, the arrays that it indexes would not fit them anyway.
inline constexpr int64_t kMaxUnrolledWhileTrips = kVectorRegisters;
// For a `while` whose trips depend on the data. Most shorter ones are counted, and written out.
inline constexpr int64_t kGuessedTrips = kMaxUnrolledWhileTrips;

// Peeling the last, partial vector off a loop spares the rest their masks, but repeats the body. In
// a body of more ops than this, the masks are under a tenth of the work.
inline constexpr auto kMaxPeeledOps = static_cast<int64_t>(10 * (kPartialCost + kLoadCost));
// `memcpy` aligns its stores, which a loop does not. Its call costs as much as storing 16 vectors,
// and it wins from four times that.
inline constexpr int64_t kMinCopyCallBytes = 64 * kVectorBytes;
// Two scalar calls overlap, and so take no longer than a vector's and the trip through memory.
inline constexpr int64_t kMaxScalarMathCalls = 2;
// A square of a vector's lanes is transposed in registers.
inline constexpr int64_t kMinTransposedSide = kVectorLanes;
// A shuffle and a blend for each vector of a table beat a gather's load for each lane.
inline constexpr int64_t kMaxShuffledTable = kVectorLanes * kVectorLanes / 2;
// The arrays that one loop may go through, beyond which the prefetchers lose track of some.
inline constexpr int64_t kMaxStreams = 24;
// A loop mostly has two operands and a result in use, so its largest array gets a third of a cache.
inline constexpr int64_t kLiveArrays = 3;

// `work` is in ops on single elements of this size, which vectors take several at a time.
double VectorCycles(double work, int64_t element_bytes);

// What it adds to a load or store that the data in use come to `working_set` bytes.
double CyclesPerByte(const Machine& machine, double working_set);

// Arithmetic and memory overlap, so the slower of the two counts.
double KernelCycles(const Machine& machine, double arithmetic_cycles, double bytes);

// Less work than this is not worth sharing out.
double LeastCyclesForThreads(const Machine& machine);
// How many tasks for threads so much work is worth.
int64_t TaskCount(const Machine& machine, double cycles);

// What is lost, as a share of the work, when equal tasks do not divide among the cores. Half of all
// runs are taken to have one thread, and so to lose nothing.
double Imbalance(const Machine& machine, int64_t tasks);

// Whether a product of matrices is quicker in the runtime than as loops, which cost nothing to call
// and can take in their neighbours, but keep fewer sums in registers.
bool IsWorthAGemmCall(int64_t m, int64_t n, int64_t k);
// Likewise. `features` are those of one group's input and output, multiplied.
bool IsWorthAConvolutionCall(int64_t features, double multiply_adds);

// What one more call of a product on the same right operand costs.
double ProductCallCycles(const Machine& machine, int64_t rhs_elements, int64_t lane_bytes,
                         bool packs_rhs);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_COST_COST_MODEL_H_
