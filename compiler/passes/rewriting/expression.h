// Elementwise HLO written as formulas.
#ifndef HLO2CPP_COMPILER_PASSES_REWRITING_EXPRESSION_H_
#define HLO2CPP_COMPILER_PASSES_REWRITING_EXPRESSION_H_

#include <cstdint>
#include <optional>

#include "compiler/hlo/graph/module.h"
#include "compiler/passes/rewriting/builder.h"
#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp {

// An array, and the builder that takes whatever is computed from it.
class Expr {
 public:
  // An array, or a number that stands for an array of it in the other operand's shape.
  class Operand;

  Expr(Builder& builder, Instruction* instruction)
      : builder_(&builder), instruction_(instruction) {}

  Builder& builder() const { return *builder_; }
  Instruction* get() const { return instruction_; }
  const Shape& shape() const { return instruction_->shape; }
  ElementType type() const { return instruction_->type(); }

  // An array of this one's shape.
  Expr Splat(double value) const { return {*builder_, builder_->Splat(shape(), value)}; }
  Expr SplatBits(uint64_t bits) const { return {*builder_, builder_->SplatBits(shape(), bits)}; }

  Expr Convert(ElementType type) const { return {*builder_, builder_->Convert(get(), type)}; }
  Expr Bitcast(ElementType type) const {
    return {*builder_, builder_->BitcastConvert(get(), type)};
  }

 private:
  Builder* builder_;
  Instruction* instruction_;
};

class Expr::Operand {
 public:
  Operand(Expr array) : array_(array) {}       // NOLINT(google-explicit-constructor)
  Operand(double number) : number_(number) {}  // NOLINT(google-explicit-constructor)

  // At least one of the two must be an array.
  Expr Beside(const Operand& other) const {
    return array_.has_value() ? *array_ : other.array_->Splat(number_);
  }

 private:
  std::optional<Expr> array_;
  double number_ = 0;
};

Expr Apply(Opcode opcode, Expr x);
Expr Apply(Opcode opcode, Expr::Operand x, Expr::Operand y);
Expr Compare(Direction direction, Expr::Operand x, Expr::Operand y);
Expr Select(Expr condition, Expr::Operand on_true, Expr::Operand on_false);

inline Expr operator-(Expr x) { return Apply(Opcode::kNegate, x); }
inline Expr operator~(Expr x) { return Apply(Opcode::kNot, x); }
inline Expr operator+(Expr::Operand x, Expr::Operand y) { return Apply(Opcode::kAdd, x, y); }
inline Expr operator-(Expr::Operand x, Expr::Operand y) { return Apply(Opcode::kSubtract, x, y); }
inline Expr operator*(Expr::Operand x, Expr::Operand y) { return Apply(Opcode::kMultiply, x, y); }
inline Expr operator/(Expr::Operand x, Expr::Operand y) { return Apply(Opcode::kDivide, x, y); }
inline Expr operator&(Expr::Operand x, Expr::Operand y) { return Apply(Opcode::kAnd, x, y); }
inline Expr operator|(Expr::Operand x, Expr::Operand y) { return Apply(Opcode::kOr, x, y); }
inline Expr operator^(Expr::Operand x, Expr::Operand y) { return Apply(Opcode::kXor, x, y); }
inline Expr operator<<(Expr x, Expr::Operand y) { return Apply(Opcode::kShiftLeft, x, y); }
inline Expr operator>>(Expr x, Expr::Operand y) {
  return Apply(IsSigned(x.type()) ? Opcode::kShiftRightArithmetic : Opcode::kShiftRightLogical, x,
               y);
}
inline Expr operator==(Expr x, Expr::Operand y) { return Compare(Direction::kEq, x, y); }
inline Expr operator!=(Expr x, Expr::Operand y) { return Compare(Direction::kNe, x, y); }
inline Expr operator<(Expr x, Expr::Operand y) { return Compare(Direction::kLt, x, y); }
inline Expr operator>(Expr x, Expr::Operand y) { return Compare(Direction::kGt, x, y); }
inline Expr operator>=(Expr x, Expr::Operand y) { return Compare(Direction::kGe, x, y); }

inline Expr Abs(Expr x) { return Apply(Opcode::kAbs, x); }
inline Expr IsNaN(Expr x) { return Compare(Direction::kNe, x, x); }

// C++ compilers evaluate the operands of `a * b - c * d` in different orders. This runs `build`,
// and orders what it adds by use alone, so that hlo2cpp gives the same bytes whichever compiled it.
Instruction* BuildFormula(Builder& builder, llvm::function_ref<Instruction*()> build);

// Signed integers that are ordered as the floats `x` are in IEEE's total order.
Expr TotalOrderKey(Expr x);

}  // namespace hlo2cpp

#endif  // HLO2CPP_COMPILER_PASSES_REWRITING_EXPRESSION_H_
