"""Runs a decomposed graph on JAX's arrays, a node at a time."""

import contextlib
import functools
import itertools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import torch
from jax import Array
from torch.fx import GraphModule, Node
from torch.fx.node import map_arg
from torch.utils import _pytree as pytree

from hlo2cpp._aten import control_flow, scalars, sizes, symbols, table
from hlo2cpp._aten.op import Op, UnsupportedError, cast, numpy_dtype, require
from hlo2cpp._aten.origins import Origin
from hlo2cpp._values import to_numpy

_SIZE_OPS = (
    torch.ops.aten.sym_numel.default,
    torch.ops.aten.sym_size.int,
    torch.ops.aten.sym_storage_offset.default,
    torch.ops.aten.sym_stride.int,
)
# What JAX, NumPy and Python raise when they need to know a size that is symbolic.
_FOR_WANT_OF_A_NUMBER = (
    jax.errors.InconclusiveDimensionOperation,
    IndexError,
    TypeError,
    ValueError,
)


class _LocatedError(UnsupportedError):
    """Names its node, so the loops and branches around that need not."""


def run(
    program: torch.export.ExportedProgram,
    inputs: Sequence[Any],
    key: Array | None = None,
    last: Node | None = None,
) -> list[Any]:
    """The graph's outputs, from a value for each placeholder. JAX's 64-bit types must be on.

    Given a `last` node, it stops there, and returns every array so far.
    """
    assert jax.config.jax_enable_x64
    with (
        jax.numpy_dtype_promotion("standard"),
        jax.numpy_rank_promotion("allow"),
    ):
        return list(_run_graph(program.graph_module, Origin(), {}, key, *inputs, last=last))


def evaluate(node: Node, args: Any, kwargs: Any, results: Any) -> list[np.ndarray | None]:
    """Our results for one node that is not random, given eager PyTorch's operands and results.

    There is one for each leaf of `results`, or None where only a backward pass would read it.
    """
    arrays = pytree.tree_map_only(torch.Tensor, lambda x: jnp.asarray(to_numpy(x)), (args, kwargs))
    op = Op(args, results if isinstance(results, list | tuple) else [results], _keys(None))
    values = _run_node(node, Origin(), op, *arrays)
    return [value if value is None else np.asarray(value) for value in pytree.tree_leaves(values)]


def describe(node: Node) -> str:
    """The node's op, source line and layer."""
    return Origin().of(node).describe(node.target)


def is_random(program: torch.export.ExportedProgram) -> bool:
    return _draws_random_numbers(program.graph_module)


def _draws_random_numbers(module: GraphModule) -> bool:
    graphs = [part.graph for part in module.modules() if isinstance(part, GraphModule)]
    return any(table.is_random(node) for g in graphs for node in g.nodes)


def _run_graph(
    module: GraphModule,
    outer: Origin,
    known: symbols.Values,
    key: Array | None,
    *inputs: Any,
    last: Node | None = None,
) -> Any:
    placeholders = module.graph.find_nodes(op="placeholder")
    known = {**symbols.bind([node.meta.get("val") for node in placeholders], inputs), **known}
    values: dict[Node, Any] = {
        node: jnp.asarray(value) if torch.is_tensor(node.meta.get("val")) else value
        for node, value in zip(placeholders, inputs, strict=True)
    }
    draw_key = _keys(key)
    for node in module.graph.nodes:
        if node.op == "get_attr":
            values[node] = operator.attrgetter(node.target)(module)
        elif node.op == "call_function":
            operands = map_arg(node.args, lambda operand: operand.meta.get("val"))
            results = node.meta.get("val")
            results = results if isinstance(results, list | tuple) else [results]
            op = Op(operands, results, draw_key, known)
            arguments = map_arg((node.args, node.kwargs), values.__getitem__)
            values[node] = _run_node(node, outer, op, *arguments)
        if node is last:
            return [x for x in jax.tree.leaves(list(values.values())) if isinstance(x, Array)]
    return map_arg(module.graph.output_node().args[0], values.__getitem__)


def _keys(key: Array | None) -> Callable[[], Array]:
    draws = itertools.count()

    def draw() -> Array:
        assert key is not None, "a random program needs a key"
        return jax.random.fold_in(key, next(draws))

    return draw


def _run_node(node: Node, outer: Origin, op: Op, args: Any, kwargs: Any) -> Any:
    if node.target is operator.getitem:
        return args[0][args[1]]
    if len(op.results) == 1 and _is_size(node, op.results[0]):
        with contextlib.suppress(symbols.NotASizeError):  # Then it is computed, as an array.
            return op.sizes(op.results)[0]
    origin = outer.of(node)
    try:
        with origin.marking(outer):
            if node.target in scalars.OPS:
                return scalars.call(node.target, args)
            if node.target in control_flow.OPS:
                args = [_as_body(arg, origin, op) for arg in args]
                return control_flow.OPS[node.target](*args, **kwargs)
            return _run_entry(node.target, op, args, kwargs)
    except _LocatedError:
        raise
    except (UnsupportedError, NotImplementedError) as error:
        reason = str(error)
    except (jax.errors.ConcretizationTypeError, jax.errors.TracerIntegerConversionError):
        reason = "one of its options depends on the data"
    except _FOR_WANT_OF_A_NUMBER as error:
        if not (variables := _symbolic_sizes((args, kwargs), op)):
            raise
        cause = str(error).strip().partition("\n")[0]
        reason = f"it cannot take the size {variables[0]}, which is chosen at run time ({cause})"
    raise _LocatedError(f"cannot translate {origin.describe(node.target)}: {reason}")


def _is_size(node: Node, result: Any) -> bool:
    """Whether it follows from shapes. In `evaluate`, those are numbers already."""
    return isinstance(result, torch.SymInt) or (type(result) is int and node.target in _SIZE_OPS)


def _symbolic_sizes(arguments: Any, op: Op) -> list[sizes.Size]:
    found = [size for x in jax.tree.leaves(arguments) for size in getattr(x, "shape", [x])]
    return [size for size in [*found, *op.symbol_values.values()] if not sizes.is_fixed(size)]


def _as_body(argument: Any, origin: Origin, op: Op) -> Any:
    if not isinstance(argument, GraphModule):
        return argument
    key = op.draw_key() if _draws_random_numbers(argument) else None
    return control_flow.Body(functools.partial(_run_graph, argument, origin, op.symbol_values), key)


def _run_entry(target: Any, op: Op, args: Any, kwargs: Any) -> Any:
    shapes = [_shape_of(result, op) if torch.is_tensor(result) else None for result in op.results]
    entry = table.find(target)
    if entry is None:
        raise UnsupportedError("hlo2cpp does not have this op")

    returns = target._schema.returns
    is_several = len(returns) > 1 or any(isinstance(r.type, torch.ListType) for r in returns)
    if all(shape is not None and math.prod(shape) == 0 for shape in shapes):
        values = [None] * len(op.results)
    else:
        returned = table.call(entry, op, target._schema, args, kwargs)
        values = list(returned) if is_several else [returned]
    values = [_conform(*each) for each in zip(values, op.results, shapes, strict=True)]
    return values if is_several else values[0]


def _shape_of(tensor: torch.Tensor, op: Op) -> tuple[sizes.Size, ...]:
    require(tensor.layout == torch.strided, f"the layout {tensor.layout}")
    try:
        return op.sizes(tensor.shape)
    except symbols.NotASizeError as error:
        used = {s for size in tensor.shape for s in symbols.expression_of(size).free_symbols}
        require(not used <= op.symbol_values.keys(), f"computing a size with {error}")
        raise UnsupportedError("the shape of its result is not fixed") from None


def _conform(value: Any, traced: Any, shape: Any) -> Any:
    """Gives a result the type and shape that PyTorch inferred for it."""
    if not torch.is_tensor(traced):
        return value
    dtype = numpy_dtype(traced.dtype)
    if math.prod(shape) == 0:
        return jnp.zeros(shape, dtype)
    if value is None:  # A result that only the backward pass reads.
        return None
    ours, theirs = ([size for size in each if size != 1] for each in (value.shape, shape))
    if ours == theirs:
        return cast(value, dtype).reshape(shape)
    if value.ndim == len(shape):
        ours, theirs = list(value.shape), list(shape)
    if len(ours) != len(theirs) or any(
        a != b and sizes.is_fixed(a, b) for a, b in zip(ours, theirs, strict=True)
    ):
        raise UnsupportedError(f"our result has the shape {value.shape}, and PyTorch's {shape}")
    return sizes.respell(cast(value, dtype).reshape(ours), theirs).reshape(shape)
