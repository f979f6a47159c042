// Convolutions that go to the runtime's implicit GEMM. Depthwise and single-channel filters have no
// sum over features to block, and are loops like any other op.
#ifndef HLO2CPP_COMPILER_SCHEDULE_CONVOLUTIONS_H_
#define HLO2CPP_COMPILER_SCHEDULE_CONVOLUTIONS_H_

#include "compiler/passes/rewriting/builder.h"
#include "compiler/schedule/views.h"
#include "runtime/conv/plan.h"

namespace hlo2cpp {

// Rewrites a convolution that is worth it to an output layout and types that the runtime takes.
// Returns null for any other instruction.
Instruction* CanonicalizeConvolution(Builder& builder, const Instruction& op);

struct Convolution {
  runtime::ConvShape shape;
  Dims sizes;  // Of the output, as the batch, rows and columns that an epilogue sees.
  StridedView input;
  StridedView kernel;
  ElementType accumulator;

  runtime::ScratchBytes Scratch() const;
  // The size of the kernel once it is packed for many convolutions, if that makes them faster.
  std::optional<int64_t> PackedBytes() const;
};

std::optional<Convolution> AsConvolution(const Instruction& op);

// That of a kConvolution step, whose kernel is packed if it has a table.
Convolution ConvolutionOf(const Step& step);

// Sets the sizes and reads of its step: the input, then the kernel.
void DescribeConvolution(const Convolution& convolution, Step& step);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_SCHEDULE_CONVOLUTIONS_H_
