"""Settles which sizes a module takes, and at which of them it is checked."""

import bisect
import contextlib
import itertools
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import jax
import sympy

from hlo2cpp._aten import UnsupportedError, sizes, symbols
from hlo2cpp._torch.dimensions import Dimensions, Point
from hlo2cpp._torch.guards import Assumptions, Guard
from hlo2cpp._torch.trials import Trials

# How far to look for a size that suits some guards, such as a multiple of a network's stride.
_REACH = 256
# Sizes beyond the examples' are tried only up to this, since the model must run at them.
_LARGEST_TRIAL = 1025


class Ranges:
    """The guards that matter. A guard goes if the graph is still right where it fails, and:

    - it only excludes one value, as do PyTorch's many tests for a size of 1 or for equal shapes; or
    - it is a least size, below which some axis is 1.
    """

    def __init__(self, assumptions: Assumptions, trials: Trials) -> None:
        self._dimensions: Dimensions = assumptions.dimensions
        self._trials, self._example = trials, assumptions.dimensions.example
        self._least = {symbol: each.least for symbol, each in self._dimensions.variables.items()}
        self._edges: list[Point] = []  # Where a guard that has gone would fail.

        scope = self._variables([])
        guards = [guard for guard in assumptions.guards if not _is_known(guard, scope)]
        floors = [guard for guard in guards if self._is_floor(guard)]
        doubts = [guard for guard in guards if _is_inequation(guard.condition)]
        self._guards: list[Guard] = []
        for guard in sorted(guards, key=_complexity):
            if guard not in floors + doubts and not _is_known(guard, self._variables(self._guards)):
                self._guards.append(guard)
        for symbol in self._least:
            self._settle_least(symbol, [g for g in floors if symbol in g.condition.free_symbols])
        for guard in list(self._guards):
            self._warn_if_the_model_runs(guard, self._failing(guard))
        for guard in doubts:
            self._settle_doubt(guard)

    def variables(self) -> symbols.Values:
        """As JAX's, with the constraints.

        JAX multiplies `(h - 2) * (w - 2)` out, and must then be told that it is not negative.
        """
        values, lemmas = self._variables(self._guards), []
        for size in self._trials.sizes:
            with contextlib.suppress(symbols.NotASizeError):  # Its op will be refused.
                factors = [symbols.evaluate(part, values) for part in _factors(size)]
                least = int(all(sizes.is_at_most(1, factor) for factor in factors))
                lemmas.append(Guard(sympy.Ge(size, least, evaluate=False), "the model"))
        return self._variables([*self._guards, *sorted(lemmas, key=_complexity)])

    def bounds(self) -> dict[str, int]:
        return {s.name: each.most for s, each in self._dimensions.variables.items() if each.most}

    def points(self, bounds: Mapping[str, int], fixed: Mapping[str, int]) -> list[Point]:
        """The examples' sizes, the least, greater ones, and some at which guards have gone."""
        greater = {s: size + 3 for s, size in self._example.items()}
        targets = [self._example, self._least, greater, *self._edges[:2]]
        found = (self._nearest(target, bounds, fixed) for target in targets)
        return list(
            {frozenset(point.items()): point for point in found if point is not None}.values()
        )

    def _variables(self, guards: Sequence[Guard]) -> symbols.Values:
        def within(constraints: Sequence[str]) -> symbols.Values:
            names = "".join(f"{symbol}," for symbol in self._least)
            dims = jax.export.symbolic_shape(names, constraints=constraints)
            return dict(zip(self._least, dims, strict=True))

        constraints = [f"{symbol} >= {least}" for symbol, least in self._least.items() if least > 1]
        constraints += [f"{name} <= {most}" for name, most in self.bounds().items()]
        values = within(constraints)
        for guard in guards:
            if not _is_known(guard, values):
                with _refusing(guard):
                    constraints.append(_constraint(guard.condition, values))
                    values = within(constraints)
                    _is_known(guard, values)  # JAX looks into a constraint only when it is asked.
        return values

    def _is_floor(self, guard: Guard) -> bool:
        """Whether it holds from some value of one variable on."""
        condition = guard.condition
        if not isinstance(condition, sympy.Ge | sympy.Gt | sympy.Le | sympy.Lt):
            return False
        is_monotonic = condition.count(sympy.Symbol) == 1 and "Mod(" not in str(condition)
        return is_monotonic and not _holds(guard, self._least)

    def _settle_least(self, symbol: sympy.Symbol, floors: Sequence[Guard]) -> None:
        def first_value(guard: Guard) -> int:
            values = range(max(self._example[symbol], 2) + 1)
            return bisect.bisect(values, False, 1, key=lambda n: _holds(guard, {symbol: n}))

        def is_right(point: Point) -> bool:
            return self._trials.has_a_size_of_one(point) and self._trials.graph_holds(point)

        guard = max(floors, key=first_value, default=None)
        if guard is None:
            return
        least = first_value(guard)
        below = self._along(symbol, range(max(self._least[symbol], least - _REACH), least))
        count = len(below)  # Of those at which the graph is wrong, which come first.
        if below and is_right(below[-1]):
            count = 0 if is_right(below[0]) else bisect.bisect(below, False, key=is_right)
            self._edges.append(below[-1])
        if below or self._least[symbol] < least - _REACH:
            self._least[symbol] = below[count][symbol] if count < len(below) else least
        else:
            self._guards.append(guard)
        if count:
            floor = Guard(sympy.Ge(symbol, self._least[symbol]), guard.place)
            self._warn_if_the_model_runs(floor, below[count - 1])

    def _settle_doubt(self, guard: Guard) -> None:
        point = self._failing(guard)
        if point and self._trials.graph_holds(point):
            self._edges.append(point)
        else:
            self._warn_if_the_model_runs(guard, point)
            self._guards.append(guard)

    def _failing(self, guard: Guard) -> Point | None:
        """Sizes that the guard alone would exclude."""
        others = [other for other in self._guards if other != guard]
        numbers = {abs(int(number)) for number in guard.condition.atoms(sympy.Integer)}
        numbers |= {*self._example.values()}
        values = sorted({*range(1, _REACH), *(n + step for n in numbers for step in (-1, 0, 1))})
        own = sorted(guard.condition.free_symbols, key=str)
        candidates = itertools.chain(
            ({**self._example, s: n} for n in values if n <= _LARGEST_TRIAL for s in own),
            ({**self._example, **dict.fromkeys(own, n)} for n in range(1, _REACH)),
            [{**self._example, **{symbol: self._least[symbol] for symbol in own}}],
        )
        return next(
            (p for p in candidates if not _holds(guard, p) and self._suits(p, others)), None
        )

    def _along(self, symbol: sympy.Symbol, values: Iterable[int]) -> list[Point]:
        """Each value that some sizes can have, with the other variables at their examples."""
        points = (self._moved(self._example, symbol, [value]) for value in values)
        return [point for point in points if point]

    def _moved(self, start: Point, symbol: sympy.Symbol, values: Iterable[int]) -> Point | None:
        """With the first value that suits. Others follow only if they must."""

        def candidates() -> Iterator[Point]:
            for value in values:
                yield {**start, symbol: value}
                yield {**start, **{s: min(n, value) for s, n in start.items()}, symbol: value}

        return next((point for point in candidates() if self._suits(point, self._guards)), None)

    def _nearest(self, target: Point, bounds: Mapping[str, int], fixed: Mapping[str, int]) -> Any:
        point: Point = self._example
        for symbol, wanted in target.items():
            most = bounds.get(symbol.name, wanted + _REACH)
            values = sorted(
                range(1, most + 1)[max(min(wanted, most) - _REACH, 0) : wanted + _REACH],
                key=lambda n: abs(n - wanted - 0.25),
            )
            values = [fixed[symbol.name]] if symbol.name in fixed else values
            point = self._moved(point, symbol, values) or point
        is_allowed = all(
            n == fixed.get(s.name, n) and n <= bounds.get(s.name, n) for s, n in point.items()
        )
        return point if is_allowed and self._suits(point, self._guards) else None

    def _suits(self, point: Point, guards: Sequence[Guard]) -> bool:
        variables = self._dimensions.variables
        in_range = all(self._least[s] <= n <= (variables[s].most or n) for s, n in point.items())
        return in_range and all(_holds(guard, point) for guard in guards)

    def _warn_if_the_model_runs(self, guard: Guard, point: Point | None) -> None:
        if point and self._trials.rehearsal(point):
            warnings.warn(
                f"the module takes only sizes with {_spell(guard.condition)}, as torch.export "
                f"assumed for {guard.place}, though the model also runs where {describe(point)}",
                stacklevel=2,
            )


def describe(point: Point) -> str:
    return " and ".join(f"{symbol} is {value}" for symbol, value in point.items())


def _factors(size: sympy.Expr) -> list[sympy.Expr]:
    names = {
        part: sympy.Dummy() for part in size.atoms(sympy.Function, sympy.core.operations.LatticeOp)
    }
    product = sympy.factor(size.xreplace(names)).xreplace({b: a for a, b in names.items()})
    return [part.as_base_exp()[0] for part in sympy.Mul.make_args(product)]


def _complexity(guard: Guard) -> tuple[bool, int, str]:
    """Short guards, and those on remainders, often imply the others."""
    text = str(guard.condition)
    return "Mod(" not in text, len(text), text


def _spell(condition: Any) -> str:
    is_relation = isinstance(condition, sympy.Rel)
    return f"{condition.lhs} {condition.rel_op} {condition.rhs}" if is_relation else str(condition)


def _holds(guard: Guard, point: Point) -> bool:
    try:
        return symbols.margin(guard.condition, point) >= 0
    except ZeroDivisionError:
        return False


def _is_known(guard: Guard, variables: symbols.Values) -> bool:
    with _refusing(guard):
        excess = symbols.margin(guard.condition, variables)
        return sizes.smaller(excess, 0) == 0


@contextlib.contextmanager
def _refusing(guard: Guard) -> Iterator[None]:
    try:
        yield
    except jax.errors.InconclusiveDimensionOperation as error:
        cause = str(error).partition("\n")[0]
        raise UnsupportedError(
            f"cannot translate {guard.place}: JAX cannot take {_spell(guard.condition)} as a "
            f"constraint ({cause})"
        ) from None
    except symbols.NotASizeError as error:
        raise UnsupportedError(
            f"cannot translate {guard.place}: computing a size with {error} is not supported"
        ) from None


def _is_inequation(condition: Any) -> bool:
    return all(isinstance(part, sympy.Ne) for part in sympy.Or.make_args(condition))


def _constraint(condition: Any, variables: symbols.Values) -> str:
    """JAX rewrites by an equation, if one term stands on its left."""
    if isinstance(condition, sympy.Eq):
        difference = condition.lhs - condition.rhs
        for term in sympy.Add.make_args(difference):
            factor, rest = term.as_coeff_Mul()
            if type(rest).__name__ in ("FloorDiv", "Max", "Min", "Mod", "PythonMod"):
                sign = 1 if factor > 0 else -1
                left = symbols.evaluate(sign * term, variables)
                right = symbols.evaluate(sign * (term - difference), variables)
                with contextlib.suppress(ValueError):  # JAX may have made several terms of it.
                    jax.export.SymbolicScope([equation := f"{left} == {right}"])
                    return equation
    return f"{symbols.margin(condition, variables)} >= 0"
