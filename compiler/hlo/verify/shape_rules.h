// The rules behind InferShape, and the checks that they share.
#ifndef HLO2CPP_COMPILER_HLO_VERIFY_SHAPE_RULES_H_
#define HLO2CPP_COMPILER_HLO_VERIFY_SHAPE_RULES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/hlo/graph/message.h"
#include "compiler/hlo/graph/module.h"
#include "compiler/hlo/verify/shape_inference.h"

namespace hlo2cpp::rules {

using Operands = llvm::ArrayRef<Instruction*>;

// Checks one instruction. Each check returns whether it held, and if not records why.
class Checker {
 public:
  explicit Checker(const Instruction& instruction) : instruction_(instruction) {}

  const Instruction& instruction() const { return instruction_; }
  const Shape& declared() const { return instruction_.shape; }
  Operands operands() const { return instruction_.operands; }
  const Shape& operand(size_t i) const { return instruction_.operand(i)->shape; }

  // The parts continue a sentence that starts "dot 'h' ".
  template <typename... Parts>
  bool Require(bool holds, const Parts&... parts) {
    if (!holds) problem_ = message::Compose(parts...);
    return holds;
  }

  // Fails only if it is false at all sizes. Otherwise what is not proved goes among the needs.
  template <typename... Parts>
  bool RequireAtMost(Extent lesser, Extent greater, const Parts&... parts) {
    if (IsAtMost(lesser, greater)) return true;
    needs_.inequalities.emplace_back(lesser, greater);
    return Require(!IsLess(greater, lesser), parts...);
  }
  // The dimensions `dims` of operand `i` have these sizes.
  template <typename... Parts>
  bool RequireSizes(size_t i, const Dims& dims, const Extents& sizes, const Parts&... parts) {
    return Require(HasSizes(i, dims, sizes), parts...);
  }

  bool HasOperandsAtLeast(size_t count);
  bool OperandsAreArrays();
  bool DeclaresArray();
  bool OperandHasKind(size_t i, TypeKinds kinds);
  bool OperandIs(size_t i, const Shape& shape);
  // Of the first `count` operands.
  bool HaveSameDims(size_t count);
  // `list` has an entry for each dimension of `shape`.
  bool Covers(llvm::StringRef list, size_t size, const Shape& shape);
  // `dims` are distinct dimension numbers below `rank`.
  bool AreDims(llvm::StringRef list, const Dims& dims, int64_t rank);
  // The `dimensions` attribute is one dimension of `shape`.
  bool NamesOneDimOf(const Shape& shape);
  bool CalleeTakes(size_t callee, llvm::ArrayRef<Shape> parameters);
  bool CalleeIs(size_t callee, llvm::ArrayRef<Shape> parameters, const Shape& result);
  // The callee folds two scalars of each of the operands' types into one.
  bool CalleeCombines(size_t callee, Operands operands);

  // The recorded problem, with notes on the first operands and the source.
  llvm::Error Error() const;
  const SizeNeeds& needs() const { return needs_; }

 private:
  bool HasSizes(size_t i, const Dims& dims, const Extents& sizes);

  const Instruction& instruction_;
  std::string problem_;
  SizeNeeds needs_;
  const Computation* faulty_callee_ = nullptr;
};

std::vector<Shape> ShapesOf(Operands operands);
// An array of `dims` for each operand, of its type; a tuple unless there is one.
Shape ResultsLike(Operands operands, const Extents& dims);
Dims Joined(const Dims& first, const Dims& second);
Extents JoinedSizes(const Extents& first, const Extents& second);
// The length of `size` elements placed `step` apart. It saturates far above any valid size.
Extent DilatedSize(Extent size, int64_t step);

// A rule gives nothing once a check has failed.
using Inferred = std::optional<Shape>;

// shape_rules_movement.cc
Inferred InferBitcast(Checker& c);
Inferred InferBitcastConvert(Checker& c);
Inferred InferBroadcast(Checker& c);
Inferred InferConcatenate(Checker& c);
Inferred InferDynamicSlice(Checker& c);
Inferred InferDynamicUpdateSlice(Checker& c);
Inferred InferGather(Checker& c);
Inferred InferIota(Checker& c);
Inferred InferPad(Checker& c);
Inferred InferReshape(Checker& c);
Inferred InferReverse(Checker& c);
Inferred InferScatter(Checker& c);
Inferred InferSlice(Checker& c);
Inferred InferTranspose(Checker& c);

// shape_rules_numeric.cc
Inferred InferBatchNorm(Checker& c);
Inferred InferCholesky(Checker& c);
Inferred InferConvolution(Checker& c);
Inferred InferDot(Checker& c);
Inferred InferElementwise(Checker& c);
Inferred InferFft(Checker& c);
Inferred InferMap(Checker& c);
Inferred InferReduce(Checker& c);
Inferred InferReduceWindow(Checker& c);
Inferred InferRng(Checker& c);
Inferred InferRngBitGenerator(Checker& c);
Inferred InferSelectAndScatter(Checker& c);
Inferred InferSort(Checker& c);
Inferred InferTopK(Checker& c);
Inferred InferTriangularSolve(Checker& c);

}  // namespace hlo2cpp::rules

#endif  // HLO2CPP_COMPILER_HLO_VERIFY_SHAPE_RULES_H_
