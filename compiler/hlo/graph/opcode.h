// HLO's operations, and the table that describes them.
#ifndef HLO2CPP_COMPILER_HLO_GRAPH_OPCODE_H_
#define HLO2CPP_COMPILER_HLO_GRAPH_OPCODE_H_

#include <cstdint>
#include <optional>

#include "compiler/hlo/graph/element_type.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace hlo2cpp {

enum class Opcode : uint8_t {
  // Elementwise.
  kAbs,
  kAcos,
  kAcosh,
  kAdd,
  kAnd,
  kAsin,
  kAsinh,
  kAtan2,
  kAtanh,
  kCbrt,
  kCeil,
  kClamp,
  kCompare,
  kComplex,
  kConvert,
  kCopy,
  kCosh,
  kCos,
  kCountLeadingZeros,
  kDigamma,  // Ours, for JAX's custom call. So is kLgamma.
  kDivide,
  kErf,
  kExp,
  kExp2,
  kExpm1,
  kFloor,
  kHypot,  // Ours: the magnitude of the complex number with these parts.
  kImag,
  kIsFinite,
  kLgamma,
  kLog,
  kLog1p,
  kLog2,
  kLogistic,
  kMaximum,
  kMinimum,
  kMultiply,
  kMultiplyAdd,  // a * b + c, rounded once. Under Arithmetic::kFast, only where that is quick.
  kMultiplyHigh,
  kNegate,
  kNot,
  kOr,
  kPopcnt,
  kPower,
  kReal,
  kReducePrecision,
  kRemainder,
  kRoundNearestAfz,
  kRoundNearestEven,
  kRsqrt,
  kSelect,
  kShiftLeft,
  kShiftRightArithmetic,
  kShiftRightLogical,
  kSign,
  kSin,
  kSinh,
  kSqrt,
  kSubtract,
  kTan,
  kTanh,
  kXor,

  // The rest.
  kAddDependency,
  kAfterAll,
  kAllGather,
  kAllGatherDone,
  kAllGatherStart,
  kAllReduce,
  kAllReduceDone,
  kAllReduceStart,
  kAllToAll,
  kBatchNormGrad,
  kBatchNormInference,
  kBatchNormTraining,
  kBitcast,
  kBitcastConvert,
  kBroadcast,
  kCall,
  kCholesky,
  kCollectiveBroadcast,
  kCollectivePermute,
  kConcatenate,
  kConditional,
  kConstant,
  kConvolution,
  kCopyDone,
  kCopyStart,
  kCustomCall,
  kDomain,
  kDot,
  kDynamicSlice,
  kDynamicUpdateSlice,
  kFft,
  kFusion,
  kGather,
  kGetDimensionSize,
  kGetTupleElement,
  kIota,
  kMap,
  kOptBarrier,
  kPad,
  kParameter,
  kPartitionId,
  kReduce,
  kReduceScatter,
  kReduceWindow,
  kReplicaId,
  kReshape,
  kReverse,
  kRng,
  kRngBitGenerator,
  kScatter,
  kSelectAndScatter,
  kSize,  // Ours: an integer scalar that follows from the sizes chosen at run time.
  kSlice,
  kSort,
  kTopK,
  kTranspose,
  kTriangularSolve,
  kTuple,
  kWhile,

  // Made by passes/prepare. No text can give them.
  kFftTable,      // The twiddle factors of an FFT, as bytes.
  kFftWithTable,  // An fft whose second operand is its kFftTable.
  // A loop for each element. Its callee takes one element of each operand, and gives the next
  // values of the first of them, the state, and then whether to take those and go on. The results
  // are the first of the state. Once the callee has said to stop, further trips must change
  // nothing.
  kMapWhile,
  kScalarGraph,  // Arithmetic on single elements of its operands (scalar_graph.h). It gives a
                 // tuple.
  // Of scores [batch, m, k] and a batch of matrices. With e = exp(scores - the maximum of its row),
  // it gives dot(e, matrices), the maxima, and the sums of e. A row of -inf has an e of 0.
  kSoftmaxDot,
  kPack,    // Its operand, laid out for the micro-kernel in an array of one dimension.
  kUnpack,  // The reverse. It is never computed: a routine reads the packed array instead.
};

inline constexpr int kVariadic = -1;

struct OpcodeInfo {
  Opcode opcode;
  llvm::StringLiteral name;
  int arity;
  // For an elementwise op, the types that it takes and about how many vector instructions it needs.
  TypeKinds operand_kinds = 0;
  int cost = 0;
};

// Those that HLO text may have.
llvm::ArrayRef<OpcodeInfo> AllOpcodes();
std::optional<Opcode> OpcodeNamed(llvm::StringRef name);

const OpcodeInfo& Info(Opcode opcode);
inline llvm::StringRef Name(Opcode opcode) { return Info(opcode).name; }
// Whether each element of the result depends only on the operands' elements at its own index.
inline bool IsElementwise(Opcode opcode) { return Info(opcode).operand_kinds != 0; }

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_HLO_GRAPH_OPCODE_H_
