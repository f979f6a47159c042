"""Reads `dynamic_shapes`, or an exported program, for the sizes that are chosen at run time."""

import enum
import re
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy
import torch
from torch.export import Dim, ExportedProgram
from torch.export.graph_signature import InputKind
from torch.utils import _pytree as pytree

from hlo2cpp._aten import symbols
from hlo2cpp._names import identifiers, spell
from hlo2cpp._options import Options
from hlo2cpp._torch.model import Model
from hlo2cpp._torch.trees import Tree

# JAX's expressions have these words for their own.
_NAME = re.compile(r"(?!(_|floordiv|max|min|mod)$)[A-Za-z_][A-Za-z0-9_]*")

Point = Mapping[sympy.Symbol, int]  # A value for each variable.


class Kind(enum.Enum):
    NAMED = enum.auto()
    DYNAMIC = enum.auto()  # It may turn out to follow from others.
    AUTO = enum.auto()  # Or to be fixed.


@dataclass(frozen=True)
class Variable:
    kind: Kind
    least: int
    most: int | None
    example: int


@dataclass(frozen=True)
class Dimensions:
    variables: dict[sympy.Symbol, Variable]
    # The size of each axis that varies, by the position of its input and its own.
    axes: dict[tuple[int, int], sympy.Expr]

    @property
    def example(self) -> Point:
        return {symbol: variable.example for symbol, variable in self.variables.items()}

    def expressions(self, position: int, example: Sequence[int]) -> tuple[sympy.Expr, ...]:
        return tuple(self.axes.get((position, i), sympy.Integer(n)) for i, n in enumerate(example))

    def shape(self, position: int, example: Sequence[int], point: Point) -> list[int]:
        return [symbols.evaluate(size, point) for size in self.expressions(position, example)]


def declared(source: Any, model: Model, options: Options) -> Dimensions:
    roles, dynamic_shapes = model.call.roles(options), options.dynamic_shapes
    fixed = dict.fromkeys(roles.frozen, "frozen") | dict.fromkeys(roles.kept, "state")
    if isinstance(source, ExportedProgram) and options.keeps_own_sizes:
        dynamic_shapes = _of_program(source, model)
    elif (
        isinstance(source, ExportedProgram)
        and dynamic_shapes is None
        and _has_dynamic_sizes(source)
    ):
        warnings.warn(
            "the program's dynamic sizes become those of the examples; to keep them, pass "
            "dynamic_shapes=True",
            stacklevel=2,
        )
    leaves = [(leaf, i) for i, tree in enumerate(model.arguments) for leaf in tree.leaves()]
    given = {id(leaf): axes for leaf, axes in _by_leaf(model, dynamic_shapes)}
    found = Dimensions({}, {})
    for position, (leaf, argument) in enumerate(leaves):
        for axis, dim in _by_axis(leaf, given.get(id(leaf))):
            if (size := _add(found, dim, leaf, axis)) is not None:
                if argument in fixed:
                    raise ValueError(
                        f"'{spell(leaf.path)}' is {fixed[argument]}, so its shape cannot be dynamic"
                    )
                found.axes[position, axis] = size
    return found


def _of_program(program: ExportedProgram, model: Model) -> Any:
    """The `dynamic_shapes` that it was exported with. One that was saved has lost their names."""
    specs = zip(program.graph.nodes, program.graph_signature.input_specs, strict=False)
    traced = [node.meta.get("val") for node, spec in specs if spec.kind == InputKind.USER_INPUT]
    call = model.call
    count = len(call.args) - call.keyword_count
    given = call.args[:count], dict(zip(call.arg_names[count:], call.args[count:], strict=True))
    examples = torch.fx._pytree.tree_flatten_spec(given, program.call_spec.in_spec)
    by_example = {id(x): fake for x, fake in zip(examples, traced, strict=True)}

    roots: dict[sympy.Symbol, Any] = {}

    def dim(size: Any, leaf: Tree, axis: int) -> Any:
        expression = symbols.expression_of(size)
        if len(expression.free_symbols) != 1 or not _is_linear(expression):
            return Dim.DYNAMIC if expression.free_symbols else None
        (symbol,) = expression.free_symbols
        if symbol not in roots:
            roots[symbol] = _root(program, size, symbol, _name_of_axis(leaf, axis))
        offset, term = expression.as_coeff_Add()
        scaled = roots[symbol] if term == symbol else int(term / symbol) * roots[symbol]
        return scaled + int(offset) if offset else scaled

    def axes(leaf: Tree) -> list[Any]:
        return [dim(size, leaf, i) for i, size in enumerate(by_example[id(leaf.example)].shape)]

    return _ByLeaf({leaf.path: axes(leaf) for tree in model.arguments for leaf in tree.leaves()})


def _has_dynamic_sizes(program: ExportedProgram) -> bool:
    traced = [node.meta.get("val") for node in program.graph.find_nodes(op="placeholder")]
    shapes = [tensor.shape for tensor in filter(torch.is_tensor, traced)]
    return any(symbols.expression_of(size).free_symbols for shape in shapes for size in shape)


class _ByLeaf(dict[Any, Any]):
    """`dynamic_shapes`, by the paths of the tensors."""


def _is_linear(expression: sympy.Expr) -> bool:
    return expression.as_coeff_Add()[1].as_coeff_Mul()[1].is_Symbol


def _root(program: ExportedProgram, size: Any, symbol: sympy.Symbol, default: str) -> Any:
    environment = size.node.shape_env
    sources = environment.var_to_sources.get(symbol, ())
    names = [getattr(source, "name", None) for source in sources]
    names = [environment.source_name_to_debug_name.get(n() if callable(n) else n, n) for n in names]
    name = next(
        (n for n in names if isinstance(n, str) and n.isidentifier() and n != str(symbol)), None
    )
    limits = program.range_constraints[symbol]
    # PyTorch puts 2 for a least size that it was not told, and runs the program at 1 all the same.
    was_told = name is not None and symbols.expression_of(size) == symbol
    least = 1 if limits.lower == 2 and not was_told else int(limits.lower)
    most = int(limits.upper) if limits.upper < sys.maxsize - 1 else None
    return Dim(name or default, min=least, max=most)


def _by_leaf(model: Model, dynamic_shapes: Any) -> Iterator[tuple[Tree, Any]]:
    leaves = [leaf for tree in model.arguments for leaf in tree.leaves()]
    if isinstance(dynamic_shapes, _ByLeaf):
        return ((leaf, dynamic_shapes[leaf.path]) for leaf in leaves)
    if isinstance(dynamic_shapes, torch.export.ShapesCollection):
        return ((leaf, dynamic_shapes[leaf.example]) for leaf in leaves)
    if isinstance(dynamic_shapes, torch.export.AdditionalInputs):
        raise TypeError("dynamic_shapes takes no AdditionalInputs: give it Dims, which have names")
    by_argument = model.call.by_argument(dynamic_shapes)
    return (
        pair for each in zip(model.arguments, by_argument, strict=True) for pair in _spread(*each)
    )


def _spread(tree: Tree, given: Any) -> Iterator[tuple[Tree, Any]]:
    if tree.is_leaf:
        yield tree, given
    elif tree.is_static and any(map(_is_dynamic, pytree.tree_leaves(given))):
        raise ValueError(f"'{spell(tree.path)}' is no tensor, so it cannot be dynamic")
    elif not tree.is_static and given is not None:
        for child, part in tree.beside(given):
            yield from _spread(child, part)


def _is_dynamic(dim: Any) -> bool:
    return not (dim is None or isinstance(dim, int) or _hint(dim) == "STATIC")


def _hint(dim: Any) -> str | None:
    return dim.type.name if isinstance(dim, type(Dim.AUTO)) else None


def _by_axis(leaf: Tree, given: Any) -> list[tuple[int, Any]]:
    rank = leaf.example.ndim
    if isinstance(given, list | tuple) and len(given) == rank:
        return list(enumerate(given))
    if given is None or (
        isinstance(given, Mapping) and all(axis in range(-rank, rank) for axis in given)
    ):
        return sorted((axis % rank, dim) for axis, dim in (given or {}).items())
    raise ValueError(
        f"'{spell(leaf.path)}' has {rank} axes, so dynamic_shapes must give it a Dim or None for "
        f"each, or a dictionary by axis, unlike {given!r}"
    )


def _name_of_axis(leaf: Tree, axis: int) -> str:
    return identifiers([spell((*leaf.path, axis))])[0]


def _add(found: Dimensions, dim: Any, leaf: Tree, axis: int) -> sympy.Expr | None:
    """Returns the size of the axis, unless that is fixed."""
    size, place = leaf.example.shape[axis], f"axis {axis} of '{spell(leaf.path)}'"
    if not _is_dynamic(dim):
        if isinstance(dim, int) and dim != size:
            raise ValueError(f"{place} is {size} in the example, and {dim} in dynamic_shapes")
        return None
    if hint := _hint(dim):
        if hint == "AUTO" and size < 2:  # As in PyTorch: it is likely there to be broadcast.
            return None
        root, kind, name = dim, Kind[hint], _name_of_axis(leaf, axis)
    elif isinstance(dim, Dim):
        root, kind = getattr(dim, "root", dim), Kind.NAMED
        name = root.__name__
    else:
        raise TypeError(f"dynamic_shapes has {dim!r} for {place}, which is no torch.export.Dim")
    if not _NAME.fullmatch(name):
        raise ValueError(f"'{name}' cannot name a size: give its Dim another name, in ASCII")

    symbol = sympy.Symbol(name, integer=True, positive=True)
    expression = symbol if root is dim else dim.fn(symbol)
    (value,) = sympy.solve(expression - size, symbol) or [0]
    most = None if root.max is None or root.max >= sys.maxsize - 1 else int(root.max)
    variable = Variable(kind, max(root.min or 1, 1), most, int(value))
    if not variable.least <= value <= (most or value):
        limits = f"from {variable.least} to {most}" if most else f"from {variable.least} up"
        raise ValueError(
            f"{place} is {size} in the example, but is {expression} for a whole {name} {limits}"
        )
    known = found.variables.setdefault(symbol, variable)
    if known.example != variable.example:
        raise ValueError(
            f"{place} makes {name} {value}, but another example made it {known.example}"
        )
    if known != variable or (known is not variable and hint):
        raise ValueError(f"two different sizes have the name '{name}'")
    return expression
