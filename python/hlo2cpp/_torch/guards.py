"""Traces with symbolic sizes, and reads what torch.export then assumed of them.

Every size is traced as `Dim.AUTO`, so that PyTorch reports its assumptions instead of raising for
them. Many only say that some size is not 1, and `trials` finds that the graph holds without them.
"""

import contextlib
import dataclasses
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy
import torch
import torch.fx.experimental._config
from torch.export import Dim, ExportedProgram

from hlo2cpp import _aten
from hlo2cpp._aten import symbols
from hlo2cpp._torch.dimensions import Dimensions, Kind


class Guard(NamedTuple):
    condition: Any
    place: str  # The op and the line that it is for.


@dataclass(frozen=True)
class Assumptions:
    dimensions: Dimensions  # Without the variables that are fixed, or follow from others.
    guards: list[Guard]
    meanings: dict[sympy.Symbol, sympy.Expr]  # Of PyTorch's symbols, in those variables.

    def size(self, traced: Any) -> sympy.Expr:
        return symbols.expression_of(traced).xreplace(self.meanings)


class Tracing:
    """One use of torch.export."""

    def __init__(self, dimensions: Dimensions) -> None:
        self._dimensions = dimensions
        self._sizes: dict[tuple[int, int], Any] = {}
        self._symbols: dict[tuple[int, int], sympy.Expr] = {}

    def examples(self, tensors: Sequence[torch.Tensor]) -> tuple[torch.Tensor, ...]:
        """No variable is 1 in them, or PyTorch would take the ways that suit only that."""
        point = {
            s: max(v.example, min(2, v.most or 2)) for s, v in self._dimensions.variables.items()
        }
        shapes = [self._dimensions.shape(i, x.shape, point) for i, x in enumerate(tensors)]
        varying = {position for position, _ in self._dimensions.axes}
        # Copies, since torch.export would take two inputs that are one tensor to be so always.
        return tuple(
            x.new_zeros(shapes[i]) if i in varying else x.clone() for i, x in enumerate(tensors)
        )

    def dynamic_shapes(self, count: int) -> Any:
        axes = self._dimensions.axes
        by_input = ({axis: Dim.AUTO for i, axis in axes if i == input} for input in range(count))
        return (tuple(by_input),) if axes else None

    @contextlib.contextmanager
    def settings(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            if self._dimensions.axes:
                # Otherwise PyTorch takes every size to be at least 2, and does not say where.
                stack.enter_context(torch.fx.experimental._config.patch(backed_size_oblivious=True))
                stack.enter_context(_aten.recording_places_of_guards())
            yield

    def start(self, tensors: Sequence[torch.Tensor]) -> contextlib.AbstractContextManager[Any]:
        """Tells PyTorch what is declared of its inputs. The model is to run within the result."""
        self._sizes = {(i, axis): tensors[i].shape[axis] for i, axis in self._dimensions.axes}
        self._symbols = {key: symbols.expression_of(size) for key, size in self._sizes.items()}
        first: dict[sympy.Symbol, tuple[Any, int]] = {}
        for key, expression in self._dimensions.axes.items():
            (symbol,) = expression.free_symbols
            variable, size = self._dimensions.variables[symbol], self._sizes[key]
            torch._check(size >= int(expression.subs(symbol, variable.least)))
            if variable.most:
                torch._check(size <= int(expression.subs(symbol, variable.most)))
            multiple, factor = size - int(expression.subs(symbol, 0)), int(expression.coeff(symbol))
            other, other_factor = first.setdefault(symbol, (multiple, factor))
            torch._check(multiple % factor == 0)
            torch._check(multiple * other_factor == other * factor)
        return _aten.KeepingSizes() if self._sizes else contextlib.nullcontext()

    def assumptions(self, program: ExportedProgram) -> Assumptions:
        if not self._sizes:
            return Assumptions(self._dimensions, [], {})
        environment = next(iter(self._sizes.values())).node.shape_env
        dimensions, meanings = self._resolve(environment)
        found = [*_recorded_guards(environment, meanings), *_guards_of_squeezes(program)]
        guards: dict[Any, Guard] = {}
        for condition, place in found:
            if condition.free_symbols <= meanings.keys():  # The others are about the data.
                for part in sympy.And.make_args(condition.xreplace(meanings)):
                    guards.setdefault(_plain(part), Guard(_plain(part), place))
        guards.pop(sympy.true, None)
        return Assumptions(dimensions, list(guards.values()), meanings)

    def _resolve(self, environment: Any) -> tuple[Dimensions, dict[sympy.Symbol, sympy.Expr]]:
        """PyTorch has replaced each symbol that it found to be fixed, or to follow from others."""
        declared, variables = self._dimensions.axes, dict(self._dimensions.variables)
        variable_of = {key: next(iter(size.free_symbols)) for key, size in declared.items()}
        traced = {key: _traced(size, environment) for key, size in self._sizes.items()}
        named = [key for key in declared if variables[variable_of[key]].kind is Kind.NAMED]
        meanings = {self._symbols[key]: declared[key] for key in named}
        for key in [*named, *declared]:
            offset, symbol = traced[key].as_coeff_Add()
            if symbol.is_Symbol:
                meanings.setdefault(symbol, declared[key] - offset)

        axes, fixed = {}, []
        for key, symbol in self._symbols.items():
            size, variable = traced[key].xreplace(meanings), variable_of[key]
            place = _place_of_replacement(environment, symbol)
            kind = self._dimensions.variables[variable].kind
            if size.is_number and kind is Kind.AUTO:
                fixed.append(f"{variable} to {size}, for {place}")
            elif size.is_number or (kind is Kind.NAMED and sympy.expand(size - declared[key]) != 0):
                raise ValueError(
                    f"'{declared[key]}' cannot be chosen freely at run time: torch.export needs it "
                    f"to be {size} for {place}"
                )
            else:
                axes[key] = size
            meanings[symbol] = size
        if fixed:
            warnings.warn(f"Dim.AUTO has fixed {'; '.join(fixed)}", stacklevel=2)
        used = {symbol for size in axes.values() for symbol in size.free_symbols}
        variables = {symbol: variable for symbol, variable in variables.items() if symbol in used}
        return dataclasses.replace(self._dimensions, variables=variables, axes=axes), meanings


def _plain(condition: Any) -> Any:
    """`min(n, 512) == n`, from a slice that had to be whole, is `n <= 512`."""
    if isinstance(condition, sympy.Eq):
        for extreme, other in condition.args, condition.args[::-1]:
            relation = {"Min": sympy.Le, "Max": sympy.Ge}.get(type(extreme).__name__)
            if relation and len(extreme.args) == 2 and other in extreme.args:
                return relation(other, sum(extreme.args) - other)
    return condition


def _traced(size: Any, environment: Any) -> sympy.Expr:
    """A symbol whose range has one value is fixed too, though it is not always replaced."""
    expression = symbols.expression_of(size)
    limits = environment.bound_sympy(expression)
    return limits.lower if limits.is_singleton() else expression


def _place_of_replacement(environment: Any, symbol: sympy.Symbol) -> str:
    place = (
        environment.replacements_slocs.get(symbol) or environment.var_to_range_sloc[symbol].upper
    )
    return str(place.framework_loc)


def _recorded_guards(environment: Any, known: Any) -> Iterator[Guard]:
    for guard in environment.guards:
        yield Guard(guard.expr, str(guard.sloc.framework_loc))
    for symbol in known:
        limits, places = environment.var_to_range[symbol], environment.var_to_range_sloc[symbol]
        yield Guard(sympy.Ge(symbol, limits.lower), str(places.lower.framework_loc))
        if limits.upper.is_Integer:
            yield Guard(sympy.Le(symbol, limits.upper), str(places.upper.framework_loc))
    for assertions in environment.deferred_runtime_asserts.values():
        for assertion in assertions:
            yield Guard(assertion.expr, _aten.place_in(assertion.stack.summary()) or "the model")


def _guards_of_squeezes(program: ExportedProgram) -> Iterator[Guard]:
    """PyTorch keeps an axis that may be 1, without recording that it must then not be."""
    for node in program.graph.nodes:
        if getattr(node.target, "overloadpacket", None) is torch.ops.aten.squeeze:
            shape = node.args[0].meta["val"].shape
            axes = torch.utils._pytree.tree_leaves(node.args[1:]) or range(len(shape))
            for size in (shape[axis] for axis in axes if shape):
                if isinstance(size, torch.SymInt):
                    yield Guard(sympy.Ne(symbols.expression_of(size), 1), _aten.describe(node))
