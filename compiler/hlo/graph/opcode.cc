#include "compiler/hlo/graph/opcode.h"

#include <iterator>

namespace hlo2cpp {
namespace {

constexpr OpcodeInfo kOpcodes[] = {
    {Opcode::kAbs, "abs", 1, kIntegerKinds | kFloatKind | kComplexKind, 1},
    {Opcode::kAcos, "acos", 1, kFloatKind | kComplexKind, 25},
    {Opcode::kAcosh, "acosh", 1, kFloatKind | kComplexKind, 35},
    {Opcode::kAdd, "add", 2, kAllKinds, 1},
    {Opcode::kAnd, "and", 2, kPredKind | kIntegerKinds, 1},
    {Opcode::kAsin, "asin", 1, kFloatKind | kComplexKind, 25},
    {Opcode::kAsinh, "asinh", 1, kFloatKind | kComplexKind, 35},
    {Opcode::kAtan2, "atan2", 2, kFloatKind | kComplexKind, 35},
    {Opcode::kAtanh, "atanh", 1, kFloatKind | kComplexKind, 30},
    {Opcode::kCbrt, "cbrt", 1, kFloatKind | kComplexKind, 30},
    {Opcode::kCeil, "ceil", 1, kFloatKind, 1},
    {Opcode::kClamp, "clamp", 3, kAllKinds, 4},
    {Opcode::kCompare, "compare", 2, kAllKinds, 1},
    {Opcode::kComplex, "complex", 2, kFloatKind, 0},
    {Opcode::kConvert, "convert", 1, kAllKinds, 1},
    {Opcode::kCopy, "copy", 1, kAllKinds, 0},
    {Opcode::kCosh, "cosh", 1, kFloatKind | kComplexKind, 25},
    {Opcode::kCos, "cosine", 1, kFloatKind | kComplexKind, 25},
    {Opcode::kCountLeadingZeros, "count-leading-zeros", 1, kIntegerKinds, 8},
    {Opcode::kDigamma, "digamma", 1, kFloatKind, 90},
    {Opcode::kDivide, "divide", 2, kIntegerKinds | kFloatKind | kComplexKind, 6},
    {Opcode::kErf, "erf", 1, kFloatKind, 25},
    {Opcode::kExp, "exponential", 1, kFloatKind | kComplexKind, 15},
    {Opcode::kExp2, "exp2", 1, kFloatKind | kComplexKind, 15},
    {Opcode::kExpm1, "exponential-minus-one", 1, kFloatKind | kComplexKind, 20},
    {Opcode::kFloor, "floor", 1, kFloatKind, 1},
    {Opcode::kHypot, "hypot", 2, kFloatKind, 16},
    {Opcode::kImag, "imag", 1, kFloatKind | kComplexKind, 0},
    {Opcode::kIsFinite, "is-finite", 1, kFloatKind, 2},
    {Opcode::kLgamma, "lgamma", 1, kFloatKind, 80},
    {Opcode::kLog, "log", 1, kFloatKind | kComplexKind, 20},
    {Opcode::kLog1p, "log-plus-one", 1, kFloatKind | kComplexKind, 25},
    {Opcode::kLog2, "log2", 1, kFloatKind | kComplexKind, 22},
    {Opcode::kLogistic, "logistic", 1, kFloatKind | kComplexKind, 22},
    {Opcode::kMaximum, "maximum", 2, kAllKinds, 2},
    {Opcode::kMinimum, "minimum", 2, kAllKinds, 2},
    {Opcode::kMultiply, "multiply", 2, kAllKinds, 1},
    {Opcode::kMultiplyAdd, "fma", 3, kFloatKind, 1},
    {Opcode::kMultiplyHigh, "mulhi", 2, kIntegerKinds, 4},
    {Opcode::kNegate, "negate", 1, kIntegerKinds | kFloatKind | kComplexKind, 1},
    {Opcode::kNot, "not", 1, kPredKind | kIntegerKinds, 1},
    {Opcode::kOr, "or", 2, kPredKind | kIntegerKinds, 1},
    {Opcode::kPopcnt, "popcnt", 1, kIntegerKinds, 8},
    {Opcode::kPower, "power", 2, kIntegerKinds | kFloatKind | kComplexKind, 60},
    {Opcode::kReal, "real", 1, kFloatKind | kComplexKind, 0},
    {Opcode::kReducePrecision, "reduce-precision", 1, kFloatKind, 6},
    {Opcode::kRemainder, "remainder", 2, kIntegerKinds | kFloatKind, 20},
    {Opcode::kRoundNearestAfz, "round-nearest-afz", 1, kFloatKind, 4},
    {Opcode::kRoundNearestEven, "round-nearest-even", 1, kFloatKind, 1},
    {Opcode::kRsqrt, "rsqrt", 1, kFloatKind | kComplexKind, 10},
    {Opcode::kSelect, "select", 3, kAllKinds, 1},
    {Opcode::kShiftLeft, "shift-left", 2, kIntegerKinds, 1},
    {Opcode::kShiftRightArithmetic, "shift-right-arithmetic", 2, kIntegerKinds, 1},
    {Opcode::kShiftRightLogical, "shift-right-logical", 2, kIntegerKinds, 1},
    {Opcode::kSign, "sign", 1, kIntegerKinds | kFloatKind | kComplexKind, 3},
    {Opcode::kSin, "sine", 1, kFloatKind | kComplexKind, 25},
    {Opcode::kSinh, "sinh", 1, kFloatKind | kComplexKind, 25},
    {Opcode::kSqrt, "sqrt", 1, kFloatKind | kComplexKind, 8},
    {Opcode::kSubtract, "subtract", 2, kIntegerKinds | kFloatKind | kComplexKind, 1},
    {Opcode::kTan, "tan", 1, kFloatKind | kComplexKind, 35},
    {Opcode::kTanh, "tanh", 1, kFloatKind | kComplexKind, 22},
    {Opcode::kXor, "xor", 2, kPredKind | kIntegerKinds, 1},

    {Opcode::kAddDependency, "add-dependency", 2},
    {Opcode::kAfterAll, "after-all", kVariadic},
    {Opcode::kAllGather, "all-gather", kVariadic},
    {Opcode::kAllGatherDone, "all-gather-done", 1},
    {Opcode::kAllGatherStart, "all-gather-start", kVariadic},
    {Opcode::kAllReduce, "all-reduce", kVariadic},
    {Opcode::kAllReduceDone, "all-reduce-done", 1},
    {Opcode::kAllReduceStart, "all-reduce-start", kVariadic},
    {Opcode::kAllToAll, "all-to-all", kVariadic},
    {Opcode::kBatchNormGrad, "batch-norm-grad", 5},
    {Opcode::kBatchNormInference, "batch-norm-inference", 5},
    {Opcode::kBatchNormTraining, "batch-norm-training", 3},
    {Opcode::kBitcast, "bitcast", 1},
    {Opcode::kBitcastConvert, "bitcast-convert", 1},
    {Opcode::kBroadcast, "broadcast", 1},
    {Opcode::kCall, "call", kVariadic},
    {Opcode::kCholesky, "cholesky", 1},
    {Opcode::kCollectiveBroadcast, "collective-broadcast", kVariadic},
    {Opcode::kCollectivePermute, "collective-permute", kVariadic},
    {Opcode::kConcatenate, "concatenate", kVariadic},
    {Opcode::kConditional, "conditional", kVariadic},
    {Opcode::kConstant, "constant", 0},
    {Opcode::kConvolution, "convolution", 2},
    {Opcode::kCopyDone, "copy-done", 1},
    {Opcode::kCopyStart, "copy-start", 1},
    {Opcode::kCustomCall, "custom-call", kVariadic},
    {Opcode::kDomain, "domain", 1},
    {Opcode::kDot, "dot", 2},
    {Opcode::kDynamicSlice, "dynamic-slice", kVariadic},
    {Opcode::kDynamicUpdateSlice, "dynamic-update-slice", kVariadic},
    {Opcode::kFft, "fft", 1},
    {Opcode::kFusion, "fusion", kVariadic},
    {Opcode::kGather, "gather", 2},
    {Opcode::kGetDimensionSize, "get-dimension-size", 1},
    {Opcode::kGetTupleElement, "get-tuple-element", 1},
    {Opcode::kIota, "iota", 0},
    {Opcode::kMap, "map", kVariadic},
    {Opcode::kOptBarrier, "opt-barrier", 1},
    {Opcode::kPad, "pad", 2},
    {Opcode::kParameter, "parameter", 0},
    {Opcode::kPartitionId, "partition-id", 0},
    {Opcode::kReduce, "reduce", kVariadic},
    {Opcode::kReduceScatter, "reduce-scatter", kVariadic},
    {Opcode::kReduceWindow, "reduce-window", kVariadic},
    {Opcode::kReplicaId, "replica-id", 0},
    {Opcode::kReshape, "reshape", 1},
    {Opcode::kReverse, "reverse", 1},
    {Opcode::kRng, "rng", 2},
    {Opcode::kRngBitGenerator, "rng-bit-generator", 1},
    {Opcode::kScatter, "scatter", kVariadic},
    {Opcode::kSelectAndScatter, "select-and-scatter", 3},
    {Opcode::kSize, "size", 0},
    {Opcode::kSlice, "slice", 1},
    {Opcode::kSort, "sort", kVariadic},
    {Opcode::kTopK, "topk", 1},
    {Opcode::kTranspose, "transpose", 1},
    {Opcode::kTriangularSolve, "triangular-solve", 2},
    {Opcode::kTuple, "tuple", kVariadic},
    {Opcode::kWhile, "while", kVariadic},

    {Opcode::kFftTable, "fft-table", 0},
    {Opcode::kFftWithTable, "fft", 2},
    {Opcode::kMapWhile, "map-while", kVariadic},
    {Opcode::kScalarGraph, "scalar-graph", kVariadic},
    {Opcode::kSoftmaxDot, "softmax-dot", 2},
    {Opcode::kPack, "pack", kVariadic},
    {Opcode::kUnpack, "unpack", 1},
};

constexpr bool RowsFollowTheEnumeration() {
  for (size_t i = 0; i < std::size(kOpcodes); ++i) {
    if (static_cast<size_t>(kOpcodes[i].opcode) != i) return false;
  }
  return true;
}
static_assert(RowsFollowTheEnumeration());

}  // namespace

llvm::ArrayRef<OpcodeInfo> AllOpcodes() { return {kOpcodes, &Info(Opcode::kFftTable)}; }

const OpcodeInfo& Info(Opcode opcode) { return kOpcodes[static_cast<size_t>(opcode)]; }

std::optional<Opcode> OpcodeNamed(llvm::StringRef name) {
  for (const OpcodeInfo& info : AllOpcodes()) {
    if (info.name == name) return info.opcode;
  }
  return std::nullopt;
}

}  // namespace hlo2cpp
