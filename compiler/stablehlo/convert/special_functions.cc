// Each formula names its steps in order, since C++ leaves the order of operands open and the graph
// must not depend on the compiler that built this.
#include "compiler/stablehlo/convert/special_functions.h"

#include <cmath>
#include <iterator>
#include <limits>

#include "llvm/ADT/STLExtras.h"

namespace hlo2cpp::stablehlo {
namespace {

using Coefficients = llvm::ArrayRef<double>;  // From the highest degree down.

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Moshier's approximations, from the Cephes library. In f32, erfc(x) x exp(x^2) is a polynomial in
// 1 / x^2. In f64, erfc(x) exp(x^2) is a rational function of x.
constexpr double kErfcBelow2[] = {
    2.326819970068386e-2,  -1.387039388740657e-1, 3.687424674597105e-1,
    -5.824733027278666e-1, 6.210004621745983e-1,  -4.944515323274145e-1,
    3.404879937665872e-1,  -2.741127028184656e-1, 5.638259427386472e-1};
constexpr double kErfcFrom2[] = {-10.477664,  12.9772,    -7.49551868,  2.92101908,
                                 -1.01526523, 0.42184633, -0.282076746, 0.564189494};
constexpr double kErfcBelow8[] = {2.4619698147353052e-10, 0.56418956483106886, 7.4632105644226989,
                                  48.637197098568137,     196.5208329560771,   526.44519499547732,
                                  934.52852717195765,     1027.5518868951572,  557.53533536939938};
constexpr double kErfcBelow8Divisor[] = {1,
                                         13.228195115474499,
                                         86.707214088598974,
                                         354.93777888781989,
                                         975.70850174320549,
                                         1823.9091668790973,
                                         2246.3376081871097,
                                         1656.6630919416134,
                                         557.53534081772773};
constexpr double kErfcFrom8[] = {0.56418958354775506, 1.275366707599781,  5.0190504225118051,
                                 6.160210979930536,   7.4097426995044895, 2.9788666537210022};
constexpr double kErfcFrom8Divisor[] = {1,
                                        2.2605286322011726,
                                        9.3960352493800148,
                                        12.048953980809666,
                                        17.081445074756591,
                                        9.6089680906328585,
                                        3.3690764510008151};
// erf(x) / x in x^2, below 1.
constexpr double kErfBelow1[] = {7.85386146e-05, -0.000801019371, 0.00518832775, -0.0268538129,
                                 0.112835854,    -0.37612626,     1.12837911};

// Giles's, from "Approximating the erfinv function". With w = -log(1 - x^2), erfinv(x) / x is a
// polynomial in w less a centre, and further out in the square root of w less a centre.
struct InverseErfPiece {
  double limit;  // Of w.
  double centre;
  Coefficients coefficients;
};
constexpr double kInverseErfBelow5[] = {2.81022636e-08,  3.43273939e-07, -3.5233877e-06,
                                        -4.39150654e-06, 0.00021858087,  -0.00125372503,
                                        -0.00417768164,  0.246640727,    1.50140941};
constexpr double kInverseErfFrom5[] = {-0.000200214257, 0.000100950558, 0.00134934322,
                                       -0.00367342844,  0.00573950773,  -0.0076224613,
                                       0.00943887047,   1.00167406,     2.83297682};
constexpr double kInverseErfBelow6[] = {
    -3.64441206401782e-21,  -1.6850591381820166e-19, 1.28584807152564e-18,
    1.1157877678025181e-17, -1.3331716628546209e-16, 2.0972767875968562e-17,
    6.6376381343583238e-15, -4.0545662729752069e-14, -8.1519341976054722e-14,
    2.6335093153082323e-12, -1.2975133253453532e-11, -5.4154120542946279e-11,
    1.0512122733215323e-09, -4.1126339803469837e-09, -2.9070369957882005e-08,
    4.2347877827932404e-07, -1.3654692000834679e-06, -1.3882523362786469e-05,
    0.00018673420803405714, -0.000740702534166267,   -0.0060336708714301491,
    0.24015818242558962,    1.6536545626831027};
constexpr double kInverseErfBelow16[] = {
    2.2137376921775787e-09, 9.0756561938885391e-08, -2.7517406297064545e-07,
    1.8239629214389228e-08, 1.5027403968909828e-06, -4.013867526981546e-06,
    2.9234449089955446e-06, 1.2475304481671779e-05, -4.7318229009055734e-05,
    6.8284851459573175e-05, 2.4031110387097894e-05, -0.00035503752036284748,
    0.0009532893797373805,  -0.0016882755560235047, 0.0024914420961078508,
    -0.0037512085075692412, 0.0053709145535900636,  1.0052589676941592,
    3.0838856104922208};
constexpr double kInverseErfFrom16[] = {
    -2.7109920616438573e-11, -2.5556418169965252e-10, 1.5076572693500548e-09,
    -3.789465440126737e-09,  7.61570120807834e-09,    -1.496002662714924e-08,
    2.9147953450901081e-08,  -6.7711997758452339e-08, 2.2900482228026655e-07,
    -9.9298272942317e-07,    4.5260625972231537e-06,  -1.9681778105531671e-05,
    7.5995277030017761e-05,  -0.00021503011930044477, -0.00013871931833623122,
    1.0103004648645344,      4.8499064014085844};
constexpr InverseErfPiece kInverseErfF32[] = {{5, 2.5, kInverseErfBelow5},
                                              {kInfinity, 3, kInverseErfFrom5}};
constexpr InverseErfPiece kInverseErfF64[] = {{6.25, 3.125, kInverseErfBelow6},
                                              {16, 3.25, kInverseErfBelow16},
                                              {kInfinity, 5, kInverseErfFrom16}};

// Moshier's Chebyshev series, of which f32 needs only the last terms.
constexpr double kBesselTo8[] = {
    2.7779141127610464e-18,  -2.111421214358166e-17,  1.5536319577362005e-16,
    -1.1055969477353862e-15, 7.6006842947354077e-15,  -5.0421855047279118e-14,
    3.2237933659455748e-13,  -1.9839743977649436e-12, 1.1736186298890901e-11,
    -6.6634897235020271e-11, 3.6255902815521172e-10,  -1.8872497517228294e-09,
    9.3815373864957726e-09,  -4.4450591287963281e-08, 2.0032947535521353e-07,
    -8.5687202646954547e-07, 3.4702513081376785e-06,  -1.3273163656039436e-05,
    4.7815651075500542e-05,  -0.00016176081582589674, 0.00051228595616857576,
    -0.0015135724506312532,  0.0041564229443128882,   -0.010564084894626197,
    0.024726449030626516,    -0.052945981208094989,   0.10264365868984709,
    -0.17641651835783406,    0.25258718644363365};
constexpr double kBesselPast8[] = {
    7.5172963108421052e-18,  4.4143483230717077e-18,  -4.6503053684893586e-17,
    -3.2095259219934238e-17, 2.96262899764595e-16,    3.3082023109209285e-16,
    -1.8803547755107825e-15, -3.8144030724370075e-15, 1.0420276984128802e-14,
    4.272440016711951e-14,   -2.1015418427726643e-14, -4.0835511110921974e-13,
    -7.1985517762459084e-13, 2.0356285441470896e-12,  1.4125807436613782e-11,
    3.2526035830154884e-11,  -1.8974958123505413e-11, -5.5897434621965838e-10,
    -3.835380385964237e-09,  -2.6314688468895196e-08, -2.5122362378702088e-07,
    -3.8825648088776906e-06, -0.00011058893876262371, -0.0097610974913614687,
    0.77857623501828011};
constexpr double kNegligibleInF32 = 2e-9;

// The Bernoulli number B(2k) over (2k)!, for k from 12 down to 1.
constexpr double kBernoulliTerms[] = {-1.3954464685812522e-19,
                                      5.5090028283602295e-18,
                                      -2.1748686985580617e-16,
                                      8.5860620562778452e-15,
                                      -3.3896802963225832e-13,
                                      1.3382536530684679e-11,
                                      -5.2841901386874932e-10,
                                      2.08767569878681e-08,
                                      -8.2671957671957675e-07,
                                      3.3068783068783071e-05,
                                      -1.0 / 720,
                                      1.0 / 12};

bool IsDouble(Expr x) { return x.type() == ElementType::kF64; }
Expr Widened(Expr x) { return IsDouble(x) ? x : x.Convert(ElementType::kF32); }
Expr IsWhole(Expr x) { return x == Apply(Opcode::kFloor, x); }
Expr IsEven(Expr x) { return Apply(Opcode::kRemainder, x, 2) == 0; }

Expr Polynomial(Expr x, Coefficients coefficients) {
  Expr sum = x.Splat(coefficients.front());
  for (const double coefficient : coefficients.drop_front()) sum = sum * x + coefficient;
  return sum;
}

Expr Rational(Expr x, Coefficients numerator, Coefficients divisor) {
  const Expr above = Polynomial(x, numerator);
  return above / Polynomial(x, divisor);
}

// By Clenshaw's recurrence, for an `x` that is twice the argument of the Chebyshev polynomials.
Expr ChebyshevSeries(Expr x, Coefficients coefficients) {
  if (!IsDouble(x)) {
    coefficients = coefficients.drop_while([](double c) { return std::abs(c) < kNegligibleInF32; });
  }
  Expr newest = x.Splat(0), older = newest, oldest = newest;
  for (const double coefficient : coefficients) {
    oldest = older;
    older = newest;
    newest = x * older - oldest + coefficient;
  }
  return (newest - oldest) * 0.5;
}

// erfc(x) exp(x^2), for x from 1.
Expr ScaledErfc(Expr x) {
  if (IsDouble(x)) {
    const Expr near = Rational(x, kErfcBelow8, kErfcBelow8Divisor);
    const Expr far = Rational(x, kErfcFrom8, kErfcFrom8Divisor);
    return Select(x < 8, near, far);
  }
  const Expr inverse = 1 / x, square = inverse * inverse;
  const Expr near = Polynomial(square, kErfcBelow2), far = Polynomial(square, kErfcFrom2);
  return Select(x < 2, near, far) * inverse;
}

}  // namespace

Expr Erfc(Expr x) {
  const Expr wide = Widened(x), size = Abs(wide), square = wide * wide;
  const Expr decay = Apply(Opcode::kExp, -square);
  const Expr product = decay * ScaledErfc(size);
  const Expr tail = Select(decay == 0, 0, product);  // The other factor may have overflowed.
  const Expr mirrored = 2 - tail, outer = Select(wide < 0, mirrored, tail);
  const Expr inner =
      1 - (IsDouble(x) ? Apply(Opcode::kErf, x) : wide * Polynomial(square, kErfBelow1));
  return Select(size < 1, inner, outer).Convert(x.type());
}

Expr InverseErf(Expr x) {
  const llvm::ArrayRef<InverseErfPiece> pieces =
      IsDouble(x) ? llvm::ArrayRef<InverseErfPiece>(kInverseErfF64) : kInverseErfF32;
  const Expr wide = Widened(x), w = -Apply(Opcode::kLog1p, wide * -wide);
  const Expr root = Apply(Opcode::kSqrt, w);
  // One polynomial serves every piece, with each element's own coefficients.
  const auto by_piece = [&](const auto& value_of) {
    Expr chosen = value_of(pieces.back());
    for (const InverseErfPiece& piece : llvm::reverse(pieces.drop_back())) {
      const Expr value = value_of(piece);
      chosen = Select(w < piece.limit, value, chosen);
    }
    return chosen;
  };
  const auto coefficient = [&](size_t degree) {
    return by_piece([&](const InverseErfPiece& piece) {
      const Coefficients all = piece.coefficients;
      return w.Splat(degree < all.size() ? all[all.size() - 1 - degree] : 0);
    });
  };
  const Expr offset = by_piece([&](const InverseErfPiece& piece) {
    return (&piece == pieces.begin() ? w : root) - piece.centre;
  });
  size_t degree = pieces.front().coefficients.size() - 1;
  Expr sum = coefficient(degree);
  while (degree-- > 0) {
    const Expr product = sum * offset;
    sum = product + coefficient(degree);
  }
  return (Select(Abs(wide) == 1, kInfinity, sum) * wide).Convert(x.type());
}

Expr ScaledBesselI1(Expr x) {
  const Expr wide = Widened(x), size = Abs(wide);
  const Expr near = size * ChebyshevSeries(size * 0.5 - 2, kBesselTo8);
  const Expr series = ChebyshevSeries(32 / size - 2, kBesselPast8);
  const Expr far = series / Apply(Opcode::kSqrt, size), magnitude = Select(size > 8, far, near);
  return (Apply(Opcode::kSign, wide) * magnitude).Convert(x.type());
}

// Ten terms as they are, and the rest by the Euler-Maclaurin formula.
Expr HurwitzZeta(Expr s, Expr q) {
  constexpr int kDirectTerms = 10;
  const ElementType type = s.type();
  s = Widened(s);
  q = Widened(q);
  const Expr exponent = -s;
  Expr sum = Apply(Opcode::kPower, q, exponent);
  for (int k = 1; k < kDirectTerms; ++k) sum = sum + Apply(Opcode::kPower, q + k, exponent);

  const Expr start = q + kDirectTerms, first = Apply(Opcode::kPower, start, exponent);
  const Expr inverse_square = 1 / (start * start);
  Expr series = s.Splat(kBernoulliTerms[0]);
  double order = 2.0 * (std::size(kBernoulliTerms) - 1);
  for (const double term : llvm::drop_begin(kBernoulliTerms)) {
    series = series * inverse_square;
    series = series * (s + order);
    series = series * (s + (order - 1)) + term;
    order -= 2;
  }
  const Expr integral = start / (s - 1), correction = s / start * series + 0.5;
  const Expr whole = sum + first * (integral + correction);
  Expr zeta = Select(first == 0, sum, whole);  // The series may have overflowed.

  // A negative base needs a whole exponent, and at a pole both sides agree only for an even one.
  const Expr is_not_positive = ~(q > 0);
  const Expr pole = Select(IsEven(s), s.Splat(kInfinity), kNan);
  zeta = Select(is_not_positive & IsWhole(q), pole, zeta);
  zeta = Select(is_not_positive & ~IsWhole(s), kNan, zeta);
  zeta = Select(s < 1, kNan, zeta);
  return Select(s == 1, kInfinity, zeta).Convert(type);
}

// For n above 0, it is (-1)^(n + 1) n! zeta(n + 1, x).
Expr Polygamma(Expr n, Expr x) {
  const Expr order = Widened(n), wide = Widened(x), next = order + 1;
  const Expr factorial = Apply(Opcode::kExp, Apply(Opcode::kLgamma, next));
  const Expr size = factorial * HurwitzZeta(next, wide), negated = -size;
  const Expr derivative = Select(IsEven(order), negated, size);
  const Expr digamma = Apply(Opcode::kDigamma, wide),
             value = Select(order == 0, digamma, derivative);
  const Expr is_whole = IsWhole(order);
  return Select(is_whole & (order >= 0), value, kNan).Convert(x.type());
}

// On the bits, since a comparison of floats may take denormals for zeros.
Expr NextAfter(Expr from, Expr toward) {
  const ElementType integer = UnsignedType(BitWidth(from.type()));
  const Expr x = from.Bitcast(integer), y = toward.Bitcast(integer);
  const Expr sign = x.SplatBits(uint64_t{1} << (BitWidth(integer) - 1)), unsigned_part = ~sign;
  const Expr x_size = x & unsigned_part, y_size = y & unsigned_part;
  const Expr crosses_zero = (x ^ y) >= sign, shrinks = crosses_zero | (x_size > y_size);
  const Expr smaller = x - 1, step = Select(shrinks, smaller, x + 1);
  const Expr least = (y & sign) | 1, from_zero = Select(y_size == 0, y, least);
  const Expr moved = Select(x_size == 0, from_zero, step);
  const Expr next = Select(x == y, y, moved).Bitcast(from.type());
  const Expr is_nan = IsNaN(from);
  return Select(is_nan | IsNaN(toward), kNan, next);
}

}  // namespace hlo2cpp::stablehlo
