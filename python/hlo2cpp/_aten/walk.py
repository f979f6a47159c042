"""Runs a decomposed graph on JAX's arrays, a node at a time."""

import functools
import itertools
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

from hlo2cpp._aten import control_flow, scalars, table
from hlo2cpp._aten.op import Op, UnsupportedError, cast, numpy_dtype, require
from hlo2cpp._aten.origins import Origin
from hlo2cpp._values import to_numpy


class _LocatedError(UnsupportedError):
    """Names its node, so the loops and branches around that need not."""


def run(
    program: torch.export.ExportedProgram, inputs: Sequence[Any], key: Array | None = None
) -> list[Any]:
    """The graph's outputs, from a value for each placeholder. JAX's 64-bit types must be on."""
    assert jax.config.jax_enable_x64
    with (
        jax.numpy_dtype_promotion("standard"),
        jax.numpy_rank_promotion("allow"),
    ):
        return list(_run_graph(program.graph_module, Origin(), key, *inputs))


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


def _run_graph(module: GraphModule, outer: Origin, key: Array | None, *inputs: Any) -> Any:
    placeholders = module.graph.find_nodes(op="placeholder")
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
            op = Op(operands, results if isinstance(results, list | tuple) else [results], draw_key)
            arguments = map_arg((node.args, node.kwargs), values.__getitem__)
            values[node] = _run_node(node, outer, op, *arguments)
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
    origin = outer.of(node)
    try:
        with origin.marking(outer):
            if node.target in scalars.OPS:
                return scalars.OPS[node.target](*args)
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
    raise _LocatedError(f"cannot translate {origin.describe(node.target)}: {reason}")


def _as_body(argument: Any, origin: Origin, op: Op) -> Any:
    if not isinstance(argument, GraphModule):
        return argument
    key = op.draw_key() if _draws_random_numbers(argument) else None
    return control_flow.Body(functools.partial(_run_graph, argument, origin), key)


def _run_entry(target: Any, op: Op, args: Any, kwargs: Any) -> Any:
    for tensor in filter(torch.is_tensor, op.results):
        require(tensor.layout == torch.strided, f"the layout {tensor.layout}")
        if not all(isinstance(size, int) for size in tensor.shape):
            raise UnsupportedError("the shape of its result is not fixed")
    entry = table.find(target)
    if entry is None:
        raise UnsupportedError("hlo2cpp does not have this op")

    returns = target._schema.returns
    is_several = len(returns) > 1 or any(isinstance(r.type, torch.ListType) for r in returns)
    if all(torch.is_tensor(result) and result.numel() == 0 for result in op.results):
        values = [None] * len(op.results)
    else:
        returned = table.call(entry, op, target._schema, args, kwargs)
        values = list(returned) if is_several else [returned]
    values = [_conform(value, result) for value, result in zip(values, op.results, strict=True)]
    return values if is_several else values[0]


def _conform(value: Any, traced: Any) -> Any:
    """Gives a result the type and shape that PyTorch inferred for it."""
    if not torch.is_tensor(traced):
        return value
    dtype, shape = numpy_dtype(traced.dtype), tuple(traced.shape)
    if traced.numel() == 0:
        return jnp.zeros(shape, dtype)
    if value is None:  # A result that only the backward pass reads.
        return None
    if [size for size in value.shape if size != 1] != [size for size in shape if size != 1]:
        raise UnsupportedError(f"our result has the shape {value.shape}, and PyTorch's {shape}")
    return cast(value, dtype).reshape(shape)
