#include "compiler/passes/normalize/complex_math.h"

#include <limits>

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

namespace hlo2cpp {
namespace {

using Complex = ComplexExpr;
using llvm::numbers::ln2;
using llvm::numbers::pi;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// From here 1 vanishes beside z * z even in f64, while z * z is still finite in f32.
constexpr double kLarge = 1e9;
// From here exp(-x) vanishes beside exp(x) even in f64, while exp(2 * x) is still finite in f32.
constexpr double kLargeExponent = 20;

Expr Atan2(Expr y, Expr x) { return Apply(Opcode::kAtan2, y, x); }
Expr Cos(Expr x) { return Apply(Opcode::kCos, x); }
Expr Exp(Expr x) { return Apply(Opcode::kExp, x); }
Expr Hypot(Expr x, Expr y) { return Apply(Opcode::kHypot, x, y); }
Expr IsInfinite(Expr x) { return Abs(x) == kInfinity; }
Expr Log(Expr x) { return Apply(Opcode::kLog, x); }
Expr Log1p(Expr x) { return Apply(Opcode::kLog1p, x); }
Expr Sign(Expr x) { return Apply(Opcode::kSign, x); }
Expr Sin(Expr x) { return Apply(Opcode::kSin, x); }

Expr MultiplyAdd(Expr a, Expr b, Expr c) {
  return {a.builder(), a.builder().Elementwise(Opcode::kMultiplyAdd, {a.get(), b.get(), c.get()})};
}

// Negates `x` where `sign` has its sign bit set.
Expr TimesSignOf(Expr x, Expr sign) {
  return Select(sign.Bitcast(SignedType(BitWidth(sign.type()))) < 0, -x, x);
}

// A product in which a zero `factor` prevails over infinity and NaN.
Expr TimesUnlessZero(Expr factor, Expr x) { return Select(factor == 0, factor, factor * x); }

Expr LargerPart(Complex z) { return Apply(Opcode::kMaximum, Abs(z.re), Abs(z.im)); }
Expr SmallerPart(Complex z) { return Apply(Opcode::kMinimum, Abs(z.re), Abs(z.im)); }
Expr Magnitude(Complex z) { return Hypot(z.re, z.im); }
Complex One(Complex like) { return {like.re.Splat(1), like.re.Splat(0)}; }
Complex TimesI(Complex z) { return {-z.im, z.re}; }
Complex OverI(Complex z) { return {z.im, -z.re}; }
Complex Convert(Complex z, ElementType part) { return {z.re.Convert(part), z.im.Convert(part)}; }

Complex Select(Expr condition, Complex z, Complex w) {
  return {Select(condition, z.re, w.re), Select(condition, z.im, w.im)};
}

Complex operator-(Complex z) { return {-z.re, -z.im}; }
Complex operator+(Complex z, Complex w) { return {z.re + w.re, z.im + w.im}; }
Complex operator*(Complex z, Expr x) { return {z.re * x, z.im * x}; }
Complex operator*(Complex z, Complex w) {
  return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

// `factor` where z is large and 1 elsewhere: an exact scaling that keeps sums of parts finite.
Expr Headroom(Complex z, double factor) {
  return Select(LargerPart(z) > kLarge, factor, z.re.Splat(1));
}

// Smith's method, which never squares the divisor.
Complex operator/(Complex z, Complex w) {
  const Expr z_scale = Headroom(z, 0.5);
  const Expr w_scale = Headroom(w, 0.5);
  // An infinite dividend is divided as its direction, which is then made infinite again.
  const Expr is_infinite = IsInfinite(z.re) | IsInfinite(z.im);
  const auto direction = [](Expr x) { return Select(IsInfinite(x), Sign(x), 0); };
  z = Select(is_infinite, Complex{direction(z.re), direction(z.im)}, z * z_scale);
  w = w * w_scale;

  // Turning both by a right angle makes the divisor's real part the larger.
  const Expr is_tall = Abs(w.im) > Abs(w.re);
  z = Select(is_tall, OverI(z), z);
  w = Select(is_tall, OverI(w), w);
  const Expr slope = Select(Abs(w.im) == Abs(w.re), Sign(w.im) * Sign(w.re), w.im / w.re);
  const Expr divisor = w.re + w.im * slope;
  const Complex quotient{(z.re + z.im * slope) / divisor, (z.im - z.re * slope) / divisor};
  return quotient * Select(is_infinite, kInfinity, w_scale / z_scale);
}

// The magnitude is rounded step by step as XLA's is, so that the signs have the same bits.
Complex Sign(Complex z) {
  const Complex scaled = z * Headroom(z, 0.5);
  const Expr larger = LargerPart(scaled);
  const Expr ratio = SmallerPart(scaled) / larger;
  const Expr magnitude = larger * Apply(Opcode::kSqrt, MultiplyAdd(ratio, ratio, ratio.Splat(1)));
  return Select(larger == 0, z, Complex{scaled.re / magnitude, scaled.im / magnitude});
}

Complex Sqrt(Complex z) {
  const Expr root_scale = Select(LargerPart(z) > 1, 2, z.re.Splat(0.5));
  const Expr inverse = Select(LargerPart(z) > 1, 0.25, z.re.Splat(4));
  const Complex scaled = z * inverse;
  const Expr root = Apply(Opcode::kSqrt, 0.5 * (Abs(scaled.re) + Magnitude(scaled))) * root_scale;
  const Expr is_vertical = IsInfinite(z.im);
  const Expr larger = Select(is_vertical, kInfinity, root);
  const Expr smaller = Select(is_vertical | (root == 0), larger, Abs(z.im) / (2 * root));
  const Expr is_left = z.re < 0;
  return {Select(is_left, smaller, larger), TimesSignOf(Select(is_left, larger, smaller), z.im)};
}

Complex Cbrt(Complex z) {
  const Expr radius = Apply(Opcode::kCbrt, Magnitude(z * Headroom(z, 0.125))) * Headroom(z, 2);
  const Expr angle = Atan2(z.im, z.re) / 3;
  return {radius * Cos(angle), TimesUnlessZero(Sin(angle), radius)};
}

Complex Exp(Complex z) {
  // exp(x) may overflow where its product with a sine does not, so it is applied in two halves.
  const Expr is_large = z.re > kLargeExponent;
  const Expr first = Exp(Select(is_large, 0.5 * z.re, z.re));
  const Expr second = Select(is_large, first, 1);
  return {TimesUnlessZero(first, Cos(z.im)) * second,
          Select(z.im == 0, z.im, TimesUnlessZero(first, Sin(z.im)) * second)};
}

Complex Expm1(Complex z) {
  const Complex exp = Exp(z);
  const Expr half_sine = Sin(0.5 * z.im);
  const Expr near_zero = Apply(Opcode::kExpm1, z.re) * Cos(z.im) - 2 * half_sine * half_sine;
  return {Select(Abs(z.re) < 1, near_zero, exp.re - 1), exp.im};
}

Expr LogMagnitude(Complex z) {
  const Expr larger = LargerPart(z);
  const Expr smaller = SmallerPart(z);
  const Expr ratio = Select(smaller == larger, 1, smaller / larger);
  const Expr is_near_one = (larger > 0.5) & (larger < 2);
  const Expr excess =
      Select(is_near_one, (larger - 1) * (larger + 1) + smaller * smaller, ratio * ratio);
  const Expr log = Select(is_near_one, 0, Log(larger)) + 0.5 * Log1p(excess);
  return Select(IsInfinite(z.re) | IsInfinite(z.im), kInfinity, log);
}

Complex Log(Complex z) { return {LogMagnitude(z), Atan2(z.im, z.re)}; }

Complex Log1p(Complex z) {
  const Complex log = Log(Complex{1 + z.re, z.im});
  const Expr near_zero = 0.5 * Log1p(z.re * (2 + z.re) + z.im * z.im);
  return {Select(LargerPart(z) < 0.5, near_zero, log.re), log.im};
}

Complex Power(Complex base, Complex exponent) {
  // Exp turns the logarithm's absolute error into a relative one, so f32 parts are not enough.
  const Complex log = Log(Convert(base, ElementType::kF64));
  const Complex w = Convert(exponent, ElementType::kF64);
  // Zeros prevail so that z^0 and 1^w are 1, and 0^2 is 0.
  const auto times = [](Expr x, Expr y) { return Select((x == 0) | (y == 0), 0, x * y); };
  const Complex product{times(w.re, log.re) - times(w.im, log.im),
                        times(w.re, log.im) + times(w.im, log.re)};
  return Convert(Exp(product), base.re.type());
}

// In f64, for the same reason.
Complex Exp2(Complex z) {
  const Complex wide = Convert(z, ElementType::kF64);
  return Convert(Exp(wide * wide.re.Splat(ln2)), z.re.type());
}

// sinh(x) and cosh(x) over a common `scale`, which is 1 unless x is large.
struct Hyperbolic {
  Expr sinh;
  Expr cosh;
  Expr scale;
};

Hyperbolic HyperbolicOf(Expr x) {
  const Expr is_large = Abs(x) > kLargeExponent;
  const Expr expm1 = Apply(Opcode::kExpm1, Select(is_large, 0.5 * Abs(x), Abs(x)));
  const Expr exp = expm1 + 1;
  const Expr inverse = 1 / exp;
  return {TimesSignOf(0.5 * Select(is_large, exp, expm1 + expm1 * inverse), x),
          0.5 * Select(is_large, exp, exp + inverse), Select(is_large, exp, 1)};
}

// (re * cos(angle), im * sin(angle)) * scale, in which zeros prevail.
Complex Oscillate(Expr re, Expr im, Expr angle, Expr scale) {
  return {TimesUnlessZero(re, Cos(angle)) * scale,
          Select(angle == 0, TimesSignOf(angle, im), TimesUnlessZero(im, Sin(angle)) * scale)};
}

Complex Sinh(Complex z) {
  const Hyperbolic x = HyperbolicOf(z.re);
  return Oscillate(x.sinh, x.cosh, z.im, x.scale);
}

Complex Cosh(Complex z) {
  const Hyperbolic x = HyperbolicOf(z.re);
  return Oscillate(x.cosh, x.sinh, z.im, x.scale);
}

Complex Tanh(Complex z) {
  const Hyperbolic x = HyperbolicOf(z.re);
  const Expr cos = Cos(z.im);
  const Expr divisor = x.sinh * x.sinh + cos * cos;
  const Expr im = Sin(z.im) * cos / divisor / (x.scale * x.scale);
  return {Select(Abs(z.re) > kLargeExponent, Sign(z.re), x.sinh * x.cosh / divisor),
          Select(z.im == 0, z.im, Select(IsInfinite(z.re), 0, im))};
}

// By Kahan's formulas in the roots of 1 - z and 1 + z ("Branch Cuts for Complex Elementary
// Functions"), and for large z by the limit.
class InverseSine {
 public:
  explicit InverseSine(Complex z)
      : z_(z),
        is_large_((Abs(z.re) > kLarge) | (Abs(z.im) > kLarge)),
        below_(Sqrt({1 - z.re, -z.im})),
        above_(Sqrt({1 + z.re, z.im})) {}

  Complex Asin() const {
    const Expr cos = below_.re * above_.re - below_.im * above_.im;
    return {Atan2(z_.re, Select(is_large_, Abs(z_.im), cos)), Imaginary()};
  }

  Complex Acos() const {
    const Expr angle =
        Atan2(Select(is_large_, Abs(z_.im), below_.re), Select(is_large_, z_.re, above_.re));
    return {Select(is_large_, angle, 2 * angle), -Imaginary()};
  }

 private:
  Expr Imaginary() const {
    return Select(is_large_, TimesSignOf(LogMagnitude(z_) + ln2, z_.im),
                  Apply(Opcode::kAsinh, below_.re * above_.im - below_.im * above_.re));
  }

  Complex z_;
  Expr is_large_;
  Complex below_;
  Complex above_;
};

Complex Acosh(Complex z) {
  const Complex acos = InverseSine(z).Acos();
  return {Abs(acos.im), TimesSignOf(acos.re, z.im)};
}

Complex Atanh(Complex z) {
  const Expr x = Abs(z.re);
  const Expr distance = Hypot(1 - x, z.im);  // From the nearer pole.
  const Expr re = Select(distance < 1 / kLarge, 0.5 * (ln2 - Log(distance)),
                         0.25 * Log1p(4 * (x / distance) / distance));
  const Expr im = 0.5 * Atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im);
  const Expr is_huge = distance > kLarge * kLarge;
  return {TimesSignOf(Select(IsInfinite(distance), 0, re), z.re),
          Select(is_huge & ~IsNaN(z.im), TimesSignOf(x.Splat(pi / 2), z.im), im)};
}

Complex Atan2(Complex y, Complex x) { return OverI(Log((x + TimesI(y)) / Sqrt(x * x + y * y))); }

}  // namespace

ComplexExpr Apply(Opcode opcode, ComplexExpr z) {
  switch (opcode) {
    case Opcode::kAcos:
      return InverseSine(z).Acos();
    case Opcode::kAcosh:
      return Acosh(z);
    case Opcode::kAsin:
      return InverseSine(z).Asin();
    case Opcode::kAsinh:
      return OverI(InverseSine(TimesI(z)).Asin());
    case Opcode::kAtanh:
      return Atanh(z);
    case Opcode::kCbrt:
      return Cbrt(z);
    case Opcode::kCos:
      return Cosh(TimesI(z));
    case Opcode::kCosh:
      return Cosh(z);
    case Opcode::kExp:
      return Exp(z);
    case Opcode::kExp2:
      return Exp2(z);
    case Opcode::kExpm1:
      return Expm1(z);
    case Opcode::kLog:
      return Log(z);
    case Opcode::kLog1p:
      return Log1p(z);
    case Opcode::kLog2: {
      const Complex log = Log(z);
      return {log.re * llvm::numbers::log2e, log.im * llvm::numbers::log2e};
    }
    case Opcode::kLogistic:
      return One(z) / (One(z) + Exp(-z));
    case Opcode::kNegate:
      return -z;
    case Opcode::kRsqrt:
      return One(z) / Sqrt(z);
    case Opcode::kSign:
      return Sign(z);
    case Opcode::kSin:
      return OverI(Sinh(TimesI(z)));
    case Opcode::kSinh:
      return Sinh(z);
    case Opcode::kSqrt:
      return Sqrt(z);
    case Opcode::kTan:
      return OverI(Tanh(TimesI(z)));
    case Opcode::kTanh:
      return Tanh(z);
    default:
      llvm_unreachable("not a function of one complex number");
  }
}

ComplexExpr Apply(Opcode opcode, ComplexExpr z, ComplexExpr w) {
  switch (opcode) {
    case Opcode::kAdd:
      return z + w;
    case Opcode::kAtan2:
      return Atan2(z, w);
    case Opcode::kDivide:
      return z / w;
    case Opcode::kMaximum:
      return Select(Compare(Direction::kGe, z, w) | IsNaN(z.re), z, w);
    case Opcode::kMinimum:
      return Select(Compare(Direction::kLe, z, w) | IsNaN(z.re), z, w);
    case Opcode::kMultiply:
      return z * w;
    case Opcode::kPower:
      return Power(z, w);
    case Opcode::kSubtract:
      return {z.re - w.re, z.im - w.im};
    default:
      llvm_unreachable("not a function of two complex numbers");
  }
}

Expr Compare(Direction direction, ComplexExpr z, ComplexExpr w) {
  if (direction == Direction::kEq) return (z.re == w.re) & (z.im == w.im);
  if (direction == Direction::kNe) return (z.re != w.re) | (z.im != w.im);
  return Select(z.re == w.re, Compare(direction, z.im, w.im), Compare(direction, z.re, w.re));
}

}  // namespace hlo2cpp
