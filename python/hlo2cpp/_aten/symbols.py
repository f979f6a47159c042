"""Evaluates PyTorch's symbolic sizes, which are SymPy's expressions, as numbers or as JAX's."""

import functools
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import sympy
import torch

from hlo2cpp._aten.sizes import Size, is_size, larger, smaller

Values = Mapping[sympy.Symbol, Size]
# A float with no more binary places than this, times any size, is exact in double precision.
_LARGEST_EXACT_DENOMINATOR = 2**20


class NotASizeError(ValueError):
    """An expression depends on the data, or is more than arithmetic on integers."""


def expression_of(size: Any) -> sympy.Expr:
    return size.node.expr if isinstance(size, torch.SymInt) else sympy.Integer(size)


def bind(traced: Iterable[Any], given: Iterable[Any]) -> dict[sympy.Symbol, Size]:
    """The symbols of a graph's inputs as they were traced, from the inputs that it is given."""
    pairs: list[tuple[Any, Any]] = []
    for example, value in zip(traced, given, strict=True):
        if torch.is_tensor(example):
            pairs += zip(example.shape, value.shape, strict=True)
        elif isinstance(example, torch.SymInt) and is_size(value):
            pairs.append((example, value))
    found = {expression_of(example): size for example, size in pairs}
    return {symbol: size for symbol, size in found.items() if symbol.is_Symbol}


def evaluate(expression: sympy.Expr, values: Values) -> Size:
    numerator, denominator = _ratio(expression, values)
    return numerator // denominator


def margin(condition: Any, values: Values) -> Size:
    """An integer that is negative just where the condition fails."""
    if condition in (sympy.true, sympy.false):
        return 0 if condition else -1
    if isinstance(condition, sympy.And | sympy.Or | sympy.Not):
        parts = [margin(part, values) for part in condition.args]
        if isinstance(condition, sympy.Not):
            return -1 - parts[0]
        return functools.reduce(smaller if isinstance(condition, sympy.And) else larger, parts)
    if not isinstance(condition, sympy.Rel):
        raise NotASizeError(str(condition))
    excess, _ = _ratio(condition.lhs - condition.rhs, values)
    if condition.rel_op in ("==", "!="):
        distance = larger(excess, -excess)
        return -distance if condition.rel_op == "==" else distance - 1
    return {">=": excess, ">": excess - 1, "<=": -excess, "<": -excess - 1}[condition.rel_op]


def _ratio(expression: sympy.Expr, values: Values) -> tuple[Size, Size]:
    """A numerator and a positive denominator, since sizes come from such as `int(1.5 * n)`."""
    if expression in values:
        return values[expression], 1
    if expression.is_Rational:
        return int(expression.p), int(expression.q)
    if expression.is_Float:
        exact = Fraction(float(expression))
        if exact.denominator <= _LARGEST_EXACT_DENOMINATOR:
            return exact.numerator, exact.denominator
    if not expression.args:
        raise NotASizeError(str(expression))

    parts = [_ratio(part, values) for part in expression.args]
    (top, bottom), (other_top, other_bottom) = parts[0], parts[-1]
    are_whole = all(denominator == 1 for _, denominator in parts)
    match type(expression).__name__:
        case "Add":
            return functools.reduce(lambda a, b: (a[0] * b[1] + b[0] * a[1], a[1] * b[1]), parts)
        case "Mul":
            return math.prod(part[0] for part in parts), math.prod(part[1] for part in parts)
        case "Pow" | "PowByNatural" if are_whole and isinstance(other_top, int) and other_top >= 0:
            return top**other_top, 1
        case "IntTrueDiv" | "FloatTrueDiv" if not expression.args[1].is_negative:
            return top * other_bottom, bottom * other_top
        case "FloorDiv" | "CleanDiv":
            return (top * other_bottom) // (bottom * other_top), 1
        case "Mod" | "PythonMod" if are_whole:
            return top % other_top, 1
        case "Max" if are_whole:
            return functools.reduce(larger, (part[0] for part in parts)), 1
        case "Min" if are_whole:
            return functools.reduce(smaller, (part[0] for part in parts)), 1
        case "Abs":
            return larger(top, -top), bottom
        case "FloorToInt" | "floor":
            return top // bottom, 1
        case "CeilToInt" | "ceiling":
            return (top + bottom - 1) // bottom, 1
        case "TruncToInt":
            return larger(top, 0) // bottom - larger(-top, 0) // bottom, 1
        case "ToFloat" | "Identity":
            return top, bottom
    raise NotASizeError(str(expression))
