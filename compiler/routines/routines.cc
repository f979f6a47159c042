#include "compiler/routines/routines.h"

#include "compiler/routines/convolutions.h"
#include "compiler/routines/fft.h"
#include "compiler/routines/linalg.h"
#include "compiler/routines/products.h"
#include "compiler/routines/random.h"
#include "compiler/routines/sort.h"
#include "compiler/routines/user_call.h"

namespace hlo2cpp {

bool IsRoutine(const Instruction& op) {
  constexpr Opcode kAlways[] = {Opcode::kFft,  Opcode::kFftTable, Opcode::kFftWithTable,
                                Opcode::kPack, Opcode::kSort,     Opcode::kTopK};
  return llvm::is_contained(kAlways, op.opcode) || IsRuntimeProduct(op) ||
         IsRuntimeConvolution(op) || IsRandomRoutine(op) || IsLinalgRoutine(op) || IsUserCall(op);
}

bool CanTileRoutine(const Instruction& op, int64_t count) {
  return IsRuntimeProduct(op) && CanTileProduct(op, count);
}

Routine DescribeRoutine(const Instruction& op, int64_t tile_count) {
  switch (op.opcode) {
    case Opcode::kDot:
      return DescribeProduct(op, tile_count);
    case Opcode::kConvolution:
      return DescribeConvolution(op);
    case Opcode::kPack:
      return op.Get<Packing>().role == Packing::Role::kConvolutionKernel
                 ? DescribeKernelPacking(op)
                 : DescribeMatrixPacking(op);
    case Opcode::kFftTable:
    case Opcode::kFftWithTable:
      return DescribeFft(op);
    case Opcode::kSort:
    case Opcode::kTopK:
      return DescribeSort(op);
    default:
      if (IsUserCall(op)) return Routine(op);  // Its calling convention is in runtime/user_call.h.
      // RefuseUnsupported has reported any fault.
      return IsRandomRoutine(op) ? DescribeRandom(op) : llvm::cantFail(DescribeLinalg(op));
  }
}

std::optional<PackedForm> ChoosePacking(const Instruction& op, size_t operand, int64_t tile_count) {
  if (IsRuntimeProduct(op)) return ChooseMatrixPacking(op, operand, tile_count);
  return IsRuntimeConvolution(op) && operand == 1 ? ChooseKernelPacking(op) : std::nullopt;
}

}  // namespace hlo2cpp
