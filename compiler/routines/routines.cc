#include "compiler/routines/routines.h"

#include "compiler/routines/concatenate.h"
#include "compiler/routines/convolutions.h"
#include "compiler/routines/fft.h"
#include "compiler/routines/linalg.h"
#include "compiler/routines/narrow.h"
#include "compiler/routines/products.h"
#include "compiler/routines/random.h"
#include "compiler/routines/softmax_dot.h"
#include "compiler/routines/sort.h"
#include "compiler/routines/transfers.h"
#include "compiler/routines/user_call.h"

namespace hlo2cpp {
namespace {

Routine DescribePacking(const Instruction& pack) {
  const auto& packing = pack.Get<Packing>();
  if (packing.narrow) return DescribeNarrowPacking(pack);
  const bool is_matrix = packing.role == Packing::Role::kLhs || packing.role == Packing::Role::kRhs;
  return is_matrix ? DescribeMatrixPacking(pack) : DescribeKernelPacking(pack);
}

}  // namespace

bool IsRoutine(const Instruction& op) {
  constexpr Opcode kAlways[] = {Opcode::kFft,  Opcode::kFftTable,   Opcode::kFftWithTable,
                                Opcode::kPack, Opcode::kSoftmaxDot, Opcode::kSort,
                                Opcode::kTopK};
  return llvm::is_contained(kAlways, op.opcode) || IsRuntimeProduct(op) ||
         IsRuntimeConvolution(op) || IsRandomRoutine(op) || IsLinalgRoutine(op) ||
         IsLongConcatenation(op) || IsUserCall(op) || RouteOf(op) != nullptr;
}

Routine DescribeRoutine(const Instruction& op, std::optional<RoutineTile> tile) {
  switch (op.opcode) {
    case Opcode::kConcatenate:
      return DescribeConcatenation(op);
    case Opcode::kDot:
      return DescribeProduct(op, tile);
    case Opcode::kConvolution:
      return DescribeConvolution(op, tile);
    case Opcode::kSoftmaxDot:
      return DescribeSoftmaxDot(op, /*product=*/nullptr, {});
    case Opcode::kPack:
      return DescribePacking(op);
    case Opcode::kFftTable:
    case Opcode::kFftWithTable:
      return DescribeFft(op);
    case Opcode::kSort:
    case Opcode::kTopK:
      return DescribeSort(op);
    default:
      if (IsUserCall(op)) return Routine(op);  // Its calling convention is in runtime/user_call.h.
      if (RouteOf(op) != nullptr) return DescribeTransferCall(op);
      // RefuseUnsupported has reported any fault.
      return IsRandomRoutine(op) ? DescribeRandom(op) : llvm::cantFail(DescribeLinalg(op));
  }
}

std::optional<PackedForm> ChoosePacking(const Instruction& op, size_t operand,
                                        std::optional<RoutineTile> tile) {
  if (IsRuntimeProduct(op)) return ChooseMatrixPacking(op, operand, tile);
  return IsRuntimeConvolution(op) && operand == 1 ? ChooseKernelPacking(op) : std::nullopt;
}

}  // namespace hlo2cpp
