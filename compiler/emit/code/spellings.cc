#include "compiler/emit/code/spellings.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

namespace hlo2cpp {
namespace {

using ir::Op;
using Form = Spelling::Form;

struct Row {
  Opcode opcode;
  TypeKinds kinds;
  const char* function;                   // In `rt`, for scalars and, after a tag, for vectors.
  const char* header;                     // Within runtime/.
  const char* scalar_operator = nullptr;  // Where C++ means what HLO does.
  const char* highway = nullptr;          // Where Highway does.
};

constexpr const char* kFloats = "ops/floats-inl.h";
constexpr const char* kIntegers = "ops/integers-inl.h";
constexpr TypeKinds kBitKinds = kPredKind | kIntegerKinds;

constexpr Row kRows[] = {
    {Opcode::kAdd, kFloatKind | kUnsignedKind, nullptr, nullptr, "+", "Add"},
    {Opcode::kSubtract, kFloatKind | kUnsignedKind, nullptr, nullptr, "-", "Sub"},
    {Opcode::kMultiply, kFloatKind | kUnsignedKind, nullptr, nullptr, "*", "Mul"},
    {Opcode::kDivide, kFloatKind, nullptr, nullptr, "/", "Div"},
    {Opcode::kNegate, kFloatKind, nullptr, nullptr, "-", "Neg"},
    {Opcode::kAnd, kBitKinds, nullptr, nullptr, "&", "And"},
    {Opcode::kOr, kBitKinds, nullptr, nullptr, "|", "Or"},
    {Opcode::kXor, kBitKinds, nullptr, nullptr, "^", "Xor"},
    {Opcode::kNot, kPredKind, nullptr, nullptr, "!", "Not"},
    {Opcode::kNot, kIntegerKinds, nullptr, nullptr, "~", "Not"},

    {Opcode::kAdd, kSignedKind, "WrappingAdd", kIntegers, nullptr, "Add"},
    {Opcode::kSubtract, kSignedKind, "WrappingSub", kIntegers, nullptr, "Sub"},
    {Opcode::kMultiply, kSignedKind, "WrappingMul", kIntegers},
    {Opcode::kNegate, kIntegerKinds, "WrappingNeg", kIntegers},
    {Opcode::kAbs, kIntegerKinds, "WrappingAbs", kIntegers},
    {Opcode::kDivide, kIntegerKinds, "Quotient", "ops/integer_division-inl.h"},
    {Opcode::kRemainder, kIntegerKinds, "Remainder", "ops/integer_division-inl.h"},
    {Opcode::kPower, kIntegerKinds, "IntegerPow", kIntegers},
    {Opcode::kSign, kIntegerKinds, "IntegerSign", kIntegers},
    {Opcode::kMaximum, kIntegerKinds, "Larger", kIntegers, nullptr, "Max"},
    {Opcode::kMinimum, kIntegerKinds, "Smaller", kIntegers, nullptr, "Min"},
    {Opcode::kShiftLeft, kIntegerKinds, "ShiftLeft", kIntegers},
    {Opcode::kShiftRightArithmetic, kIntegerKinds, "ShiftRight", kIntegers},
    {Opcode::kShiftRightLogical, kIntegerKinds, "ShiftRight", kIntegers},
    {Opcode::kCountLeadingZeros, kIntegerKinds, "LeadingZeros", kIntegers},
    {Opcode::kPopcnt, kIntegerKinds, "CountOnes", kIntegers, nullptr, "PopulationCount"},

    {Opcode::kAbs, kFloatKind, "Abs", kFloats},
    {Opcode::kSign, kFloatKind, "Sign", kFloats},
    {Opcode::kMaximum, kFloatKind, "Maximum", kFloats},
    {Opcode::kMinimum, kFloatKind, "Minimum", kFloats},
    {Opcode::kSqrt, kFloatKind, "Sqrt", kFloats},
    {Opcode::kFloor, kFloatKind, "Floor", kFloats},
    {Opcode::kCeil, kFloatKind, "Ceil", kFloats},
    {Opcode::kRoundNearestEven, kFloatKind, "RoundToEven", kFloats},
    {Opcode::kRoundNearestAfz, kFloatKind, "RoundAway", kFloats},

    {Opcode::kAcos, kFloatKind, "Acos", "math/inverse_trig-inl.h"},
    {Opcode::kAcosh, kFloatKind, "Acosh", "math/inverse_hyperbolic-inl.h"},
    {Opcode::kAsin, kFloatKind, "Asin", "math/inverse_trig-inl.h"},
    {Opcode::kAsinh, kFloatKind, "Asinh", "math/inverse_hyperbolic-inl.h"},
    {Opcode::kAtan2, kFloatKind, "Atan2", "math/inverse_trig-inl.h"},
    {Opcode::kAtanh, kFloatKind, "Atanh", "math/inverse_hyperbolic-inl.h"},
    {Opcode::kCbrt, kFloatKind, "Cbrt", "math/root-inl.h"},
    {Opcode::kCos, kFloatKind, "Cos", "math/trig-inl.h"},
    {Opcode::kCosh, kFloatKind, "Cosh", "math/hyperbolic-inl.h"},
    {Opcode::kDigamma, kFloatKind, "Digamma", "math/gamma-inl.h"},
    {Opcode::kErf, kFloatKind, "Erf", "math/erf-inl.h"},
    {Opcode::kExp, kFloatKind, "Exp", "math/exp-inl.h"},
    {Opcode::kExp2, kFloatKind, "Exp2", "math/exp-inl.h"},
    {Opcode::kExpm1, kFloatKind, "Expm1", "math/exp-inl.h"},
    {Opcode::kHypot, kFloatKind, "Hypot", "math/root-inl.h"},
    {Opcode::kLgamma, kFloatKind, "Lgamma", "math/gamma-inl.h"},
    {Opcode::kLog, kFloatKind, "Log", "math/log-inl.h"},
    {Opcode::kLog1p, kFloatKind, "Log1p", "math/log-inl.h"},
    {Opcode::kLog2, kFloatKind, "Log2", "math/log-inl.h"},
    {Opcode::kLogistic, kFloatKind, "Logistic", "math/exp-inl.h"},
    {Opcode::kPower, kFloatKind, "Pow", "math/pow-inl.h"},
    {Opcode::kRemainder, kFloatKind, "Fmod", "math/fmod-inl.h"},
    {Opcode::kRsqrt, kFloatKind, "Rsqrt", "math/root-inl.h"},
    {Opcode::kSin, kFloatKind, "Sin", "math/trig-inl.h"},
    {Opcode::kSinh, kFloatKind, "Sinh", "math/hyperbolic-inl.h"},
    {Opcode::kTan, kFloatKind, "Tan", "math/trig-inl.h"},
    {Opcode::kTanh, kFloatKind, "Tanh", "math/hyperbolic-inl.h"},
};

Spelling InRuntime(const Op& op, const std::string& function, const char* header) {
  return {op.lanes ? Form::kCallWithTag : Form::kCall, "rt::" + function,
          std::string("runtime/") + header};
}

// With a bound that is neither NaN nor -0, one comparison is enough.
bool HasPlainBound(const Op& op) {
  const ir::Constant* bound = op.operands[1]->AsConstant();
  if (bound == nullptr || !IsFloat(op.type)) return false;
  const double value = DecodeFloat(op.type, bound->bits);
  return value == value && bound->bits != EncodeFloat(op.type, -0.0);
}

}  // namespace

Spelling SpellingOf(const Op& op) {
  if (const auto* fma = op.GetIf<ir::MultiplyAdd>()) {
    if (fma->must_fuse) return InRuntime(op, "Fma", kFloats);
    const std::string name = std::string(fma->negates_product ? "NegMul" : "Mul") +
                             (fma->negates_addend ? "Sub" : "Add");
    return op.lanes ? Spelling{Form::kCall, "hn::" + name} : InRuntime(op, name, kFloats);
  }
  const Opcode opcode = *op.opcode();
  TypeKinds kind = Info(op.type).kind;
  if (opcode == Opcode::kMaximum || opcode == Opcode::kMinimum) {
    if (op.Get<ir::Compute>().arithmetic == Arithmetic::kFast) {
      kind = kSignedKind;  // Without NaN or signed zeros, floats are ordered as integers are.
    } else if (HasPlainBound(op)) {
      return InRuntime(op, opcode == Opcode::kMaximum ? "AtLeast" : "AtMost", kFloats);
    }
  }
  for (const Row& row : kRows) {
    if (row.opcode != opcode || (row.kinds & kind) == 0) continue;
    if (op.lanes && row.highway != nullptr) return {Form::kCall, std::string("hn::") + row.highway};
    if (!op.lanes && row.scalar_operator != nullptr) return {Form::kOperator, row.scalar_operator};
    return InRuntime(op, row.function, row.header);
  }
  llvm::report_fatal_error("no spelling for " + Name(opcode) + " on " + Name(op.type));
}

}  // namespace hlo2cpp
