// The ops that compute arrays from arrays, under the names of the files that define them. Each
// takes a verified instruction with at least one element among its results.
#ifndef HLO2CPP_COMPILER_EVAL_OPS_H_
#define HLO2CPP_COMPILER_EVAL_OPS_H_

#include <vector>

#include "compiler/hlo/graph/module.h"
#include "llvm/ADT/ArrayRef.h"

namespace hlo2cpp::eval {

class ScalarFunction;

using Operands = llvm::ArrayRef<const Literal*>;
using Results = std::vector<Literal>;

// Zeros, for each array of the instruction's result.
inline Results ZeroResults(const Instruction& instruction) {
  Results results;
  for (const Shape& leaf : instruction.shape.Leaves()) results.emplace_back(leaf);
  return results;
}

// elementwise.cc
Literal Elementwise(const Instruction& instruction, Operands operands);

// movement.cc
Literal Bitcast(const Instruction& instruction, const Literal& operand);
Literal Broadcast(const Instruction& instruction, const Literal& operand);
Literal Concatenate(const Instruction& instruction, Operands operands);
Literal Iota(const Instruction& instruction);
Literal Pack(const Instruction& instruction, llvm::ArrayRef<const Literal*> operands);
Literal Pad(const Instruction& instruction, const Literal& operand, const Literal& filler);
Literal Reinterpret(const Literal& operand, const Shape& shape);  // reshape and bitcast-convert.
Literal Reverse(const Instruction& instruction, const Literal& operand);
Literal Slice(const Instruction& instruction, const Literal& operand);
Literal Transpose(const Literal& operand, llvm::ArrayRef<int64_t> permutation);
Literal Unpack(const Instruction& instruction, const Literal& packed);

// indexing.cc
Literal DynamicSlice(const Instruction& instruction, Operands operands);
Literal DynamicUpdateSlice(Operands operands);
Literal Gather(const Instruction& instruction, const Literal& operand, const Literal& indices);
Results Scatter(const Instruction& instruction, Operands operands, ScalarFunction combine);

// reductions.cc
Results Reduce(const Instruction& instruction, Operands operands, ScalarFunction reducer);
Results ReduceWindow(const Instruction& instruction, Operands operands, ScalarFunction reducer);
Literal SelectAndScatter(const Instruction& instruction, Operands operands, ScalarFunction select,
                         ScalarFunction scatter);

// scalar_function.cc
Literal Map(const Instruction& instruction, Operands operands, ScalarFunction function);
Results MapWhile(const Instruction& instruction, Operands operands, ScalarFunction step);

// scalar_graphs.cc
Results ScalarGraphResults(const Instruction& instruction, Operands operands);

// ordering.cc
Results Sort(const Instruction& instruction, Operands operands, ScalarFunction less);
Results TopK(const Instruction& instruction, const Literal& operand, bool largest);

// products.cc
Literal Convolution(const Instruction& instruction, const Literal& input, const Literal& kernel);
Results CublasProduct(const Instruction& instruction, Operands operands);
Literal Dot(const Instruction& instruction, const Literal& lhs, const Literal& rhs);
Results SoftmaxDot(const Instruction& instruction, const Literal& scores, const Literal& values);

// batch_norm.cc
Results BatchNormGrad(const Instruction& instruction, Operands operands);
Literal BatchNormInference(const Instruction& instruction, Operands operands);
Results BatchNormTraining(const Instruction& instruction, Operands operands);

// fft.cc
Literal Fft(const Instruction& instruction, const Literal& operand);

// random_bits.cc
Results RngBitGenerator(const Instruction& instruction, const Literal& state);

// linalg.cc
Results Cholesky(const Instruction& instruction, Operands operands);
Results TriangularSolve(const Instruction& instruction, Operands operands);
// Whether this custom call is to a known LAPACK routine, with shapes that suit it.
bool IsLapackCall(const Instruction& call);
Results LapackCall(const Instruction& call, Operands operands);

}  // namespace hlo2cpp::eval

#endif  // HLO2CPP_COMPILER_EVAL_OPS_H_
