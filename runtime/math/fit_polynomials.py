"""Fits the minimax polynomials of the math functions, and prints polynomials.h.

    python3 runtime/math/fit_polynomials.py | clang-format > runtime/math/polynomials.h

Needs the standard library alone. Works in 80 digits, by Remez exchange on a grid.
"""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal, getcontext
from fractions import Fraction

getcontext().prec = 80
NEGLIGIBLE = Decimal("1e-75")
ONE = Decimal(1)
GRID_POINTS = 600

# What the polynomial should be at a point, and the relative error of the whole function that a
# unit error of the polynomial causes there.
Sample = tuple[Decimal, Decimal]


def series(first: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    """Sums the terms that start at `first`, where term k is ratio(k) times the one before."""
    total = term = first
    k = 1
    while abs(term) > NEGLIGIBLE:
        term *= ratio(k)
        total += term
        k += 1
    return total


def sin(x: Decimal) -> Decimal:
    return series(x, lambda k: -x * x / (2 * k * (2 * k + 1)))


def cos(x: Decimal) -> Decimal:
    return series(ONE, lambda k: -x * x / (2 * k * (2 * k - 1)))


def tan(x: Decimal) -> Decimal:
    return sin(x) / cos(x)


def sinh(x: Decimal) -> Decimal:
    return (x.exp() - (-x).exp()) / 2


def asin(x: Decimal) -> Decimal:
    return series(x, lambda k: x * x * (2 * k - 1) ** 2 / (2 * k * (2 * k + 1)))


def atan(x: Decimal) -> Decimal:
    return asin(x / (1 + x * x).sqrt())


SQRT_PI = (4 * atan(ONE)).sqrt()


def erf(x: Decimal) -> Decimal:
    return series(2 * x / SQRT_PI, lambda k: 2 * x * x / (2 * k + 1)) * (-x * x).exp()


def bernoulli_terms(count: int) -> list[tuple[int, Decimal]]:
    """(n, the Bernoulli number B(n)) for n = 2, 4, ..."""
    numbers = [Fraction(1)]
    for n in range(1, 2 * count + 1):
        numbers.append(-sum(math.comb(n + 1, k) * numbers[k] for k in range(n)) / Fraction(n + 1))
    return [(n, Decimal(b.numerator) / b.denominator) for n, b in enumerate(numbers)][2::2]


# The gamma functions are stepped up this far, to where their asymptotic series give 50 digits.
GAMMA_STEPS = 60
BERNOULLI = bernoulli_terms(20)
DIGAMMA_ROOT = Decimal("1.461632144968362341262659542325721328468196204")


def lgamma(x: Decimal) -> Decimal:
    z = x + GAMMA_STEPS
    tail = sum(b / (n * (n - 1) * z ** (n - 1)) for n, b in BERNOULLI)
    stirling = (z - ONE / 2) * z.ln() - z + (SQRT_PI * Decimal(2).sqrt()).ln() + tail
    return stirling - math.prod((x + k for k in range(GAMMA_STEPS)), start=ONE).ln()


def digamma(x: Decimal) -> Decimal:
    z = x + GAMMA_STEPS
    tail = sum(b / (n * z**n) for n, b in BERNOULLI)
    return z.ln() - 1 / (2 * z) - tail - sum(1 / (x + k) for k in range(GAMMA_STEPS))


def odd_sample(function: Callable[[Decimal], Decimal]) -> Callable[[Decimal], Sample]:
    """Samples P, where function(x) = x + x^3 P(x^2)."""

    def sample(z: Decimal) -> Sample:
        x = z.sqrt()
        y = function(x)
        return (y - x) / x**3, x**3 / y

    return sample


def exp_sample(x: Decimal) -> Sample:
    return (x.exp() - 1) / x, x / x.exp()


def expm1_sample(x: Decimal) -> Sample:
    y = x.exp() - 1
    return (y - x) / x**2, x**2 / y


def log1p_sample(x: Decimal) -> Sample:
    y = (1 + x).ln()
    return (y - x) / x**2, x**2 / y


def log_ratio_sample(z: Decimal) -> Sample:
    x = z.sqrt()
    y = ((1 + x) / (1 - x)).ln()
    return (y - 2 * x) / x**3, x**3 / y


def log_ratio_tail_sample(z: Decimal) -> Sample:
    value, weight = log_ratio_sample(z)
    return (value - 2 * ONE / 3) / z, weight * z


def cos_sample(z: Decimal) -> Sample:
    y = cos(z.sqrt())
    return (y - 1) / z, z / y


def cbrt_sample(x: Decimal) -> Sample:
    y = (x.ln() / 3).exp()
    return y, 1 / y


def erf_sample(z: Decimal) -> Sample:
    x = z.sqrt()
    y = erf(x)
    u = y / (1 - y * y).sqrt()
    return u / x - 1, x / (u * (1 + u * u))


def lgamma_sample(x: Decimal) -> Sample:
    y = lgamma(2 + x) / x
    return y, 1 / y


def digamma_sample(x: Decimal) -> Sample:
    argument = x + Decimal("1.5")
    y = digamma(argument) / (argument - DIGAMMA_ROOT)
    return y, 1 / y


@dataclass(frozen=True)
class Fit:
    name: str
    definition: str
    sample: Callable[[Decimal], Sample]
    low: float
    high: float
    terms: int


def fits(is_float: bool) -> list[Fit]:
    def pick(for_float: int, for_double: int) -> int:
        return for_float if is_float else for_double

    half_ln2 = 0.3467
    octant = 0.795**2  # A little over pi/4, since the quadrant of a large angle is rounded.
    ratio = 0.1716**2
    odd = "(x) = x + x^3 P(x^2)"
    log = "log((1 + x) / (1 - x)) = 2x + "
    gamma_fits = [
        Fit("kLgamma", "lgamma(2 + x) = x P(x)", lgamma_sample, -0.75, 0.25, 20),
        Fit("kDigamma", "digamma(1.5 + x) = (1.5 + x - root) P(x)", digamma_sample, -0.5, 0.5, 22),
    ]
    return [
        Fit("kExp", "exp(x) = 1 + x P(x)", exp_sample, -half_ln2, half_ln2, pick(5, 11)),
        Fit("kExpm1", "expm1(x) = x + x^2 P(x)", expm1_sample, -half_ln2, half_ln2, pick(5, 11)),
        Fit("kLog1p", "log1p(x) = x + x^2 P(x)", log1p_sample, -0.2929, 0.4143, 9)
        if is_float
        else Fit("kLogRatio", log + "x^3 P(x^2)", log_ratio_sample, 0, ratio, 7),
        Fit("kLogTail", log + "2x^3/3 + x^5 P(x^2)", log_ratio_tail_sample, 0, ratio, pick(3, 8)),
        Fit("kCbrt", "cbrt(x) = P(x)", cbrt_sample, 0.7071, 1.4143, 5),
        Fit("kSin", "sin" + odd, odd_sample(sin), 0, octant, pick(3, 6)),
        Fit("kCos", "cos(x) = 1 + x^2 P(x^2)", cos_sample, 0, octant, pick(3, 7)),
        Fit("kTan", "tan" + odd, odd_sample(tan), 0, octant, pick(7, 15)),
        Fit("kAsin", "asin" + odd, odd_sample(asin), 0, 0.25, pick(5, 12)),
        Fit("kAtan", "atan" + odd, odd_sample(atan), 0, 1, pick(8, 20)),
        Fit("kSinh", "sinh" + odd, odd_sample(sinh), 0, 1, pick(3, 7)),
        Fit(
            "kErf",
            "erf(x) = u / sqrt(1 + u^2), u = x + x P(x^2)",
            erf_sample,
            0,
            pick(16, 36),
            pick(10, 28),
        ),
        *([] if is_float else gamma_fits),
    ]


def solve(rows: list[list[Decimal]]) -> list[Decimal]:
    """Solves the linear system whose right-hand side is the last column."""
    for i in range(len(rows)):
        _, best = max((abs(rows[k][i]), k) for k in range(i, len(rows)))
        rows[i], rows[best] = rows[best], rows[i]
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]


def evaluate(coefficients: Sequence[Decimal], x: Decimal) -> Decimal:
    total = Decimal(0)
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def alternating_peaks(errors: Sequence[Decimal], count: int) -> list[int]:
    """The positions of `count` peaks of alternating sign, the highest among them."""
    peaks = [0]
    for i, error in enumerate(errors):
        if (error > 0) != (errors[peaks[-1]] > 0):
            peaks.append(i)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = i
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def remez(fit: Fit) -> tuple[list[float], float]:
    """The coefficients, lowest power first, and the greatest weighted error."""
    nodes = [(1 - math.cos(math.pi * (i + 0.5) / GRID_POINTS)) / 2 for i in range(GRID_POINTS)]
    grid = [Decimal(fit.low + (fit.high - fit.low) * node) for node in nodes]
    values, weights = zip(*map(fit.sample, grid), strict=True)
    peaks = [int(GRID_POINTS * (k + 0.7) / (fit.terms + 1)) for k in range(fit.terms + 1)]
    while True:
        *coefficients, level = solve(
            [
                [*(grid[i] ** p for p in range(fit.terms)), (-1) ** k / abs(weights[i]), values[i]]
                for k, i in enumerate(peaks)
            ]
        )
        errors = [
            (evaluate(coefficients, x) - value) * abs(weight)
            for x, value, weight in zip(grid, values, weights, strict=True)
        ]
        worst = max(map(abs, errors))
        if worst < abs(level) * Decimal("1.001"):
            return [float(c) for c in coefficients], float(worst)
        peaks = alternating_peaks(errors, fit.terms + 1)


def literal(value: float, is_float: bool) -> str:
    if is_float:
        return f"{struct.unpack('f', struct.pack('f', value))[0]:.8e}f"
    return f"{value:.16e}"


HEADER = """\
// Minimax polynomials, lowest power first. Made by fit_polynomials.py: do not edit.
// Each comment gives the range of P's argument, and the function's relative error before rounding.
#ifndef HLO2CPP_RUNTIME_MATH_POLYNOMIALS_H_
#define HLO2CPP_RUNTIME_MATH_POLYNOMIALS_H_

namespace hlo2cpp::runtime {

template <typename T>
struct Minimax;
"""

FOOTER = """\
}  // namespace hlo2cpp::runtime

#endif  // HLO2CPP_RUNTIME_MATH_POLYNOMIALS_H_"""


def main() -> None:
    print(HEADER)
    for type_name in ("float", "double"):
        is_float = type_name == "float"
        print(f"template <>\nstruct Minimax<{type_name}> {{")
        for fit in fits(is_float):
            coefficients, error = remez(fit)
            literals = ", ".join(literal(c, is_float) for c in coefficients)
            print(f"  // {fit.definition}; [{fit.low:.3g}, {fit.high:.3g}]; {error:.1e}.")
            print(f"  static constexpr {type_name} {fit.name}[] = {{{literals}}};")
        print("};\n")
    print(FOOTER)


if __name__ == "__main__":
    main()
