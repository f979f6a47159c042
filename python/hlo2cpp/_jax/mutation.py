"""Refuses a JAX function that writes to something other than its results, which would be lost."""

import numbers
import sys
from collections.abc import Sequence
from typing import Any

import jax

from hlo2cpp._call import Call
from hlo2cpp._jax import jaxprs
from hlo2cpp._names import key_path, spell

_WITHOUT_REFS = """Pass its value, and return the new one:
    def step(total, x):
        ref = jax.new_ref(total)
        ref[...] += x
        return {"total": ref[...]}
    hlo2cpp.export(step, total, x, path=..., donate="total")"""

_WITHOUT_MODULES = """Pass the state, and return the new one:
    graph, state = nnx.split((model, optimizer))
    def step(state, x):
        model, optimizer = nnx.merge(graph, state)
        loss = train(model, optimizer, x)
        return {"state": nnx.state((model, optimizer)), "loss": loss}
    hlo2cpp.export(step, state, x, path=..., donate="state")"""


def refuse_refs(traced: jax.stages.Traced) -> None:
    """A reference that is given as an argument is static, and so among the constants too."""
    if any(isinstance(constant, jax.Ref) for constant in traced.jaxpr.consts):
        raise ValueError(
            "the function uses a jax.new_ref from outside, which compiled code cannot reach. "
            f"{_WITHOUT_REFS}"
        )


def call_purely(call: Call, values: Sequence[Any]) -> Any:
    """Calls the function, while tracing, unless it writes to a module of Flax NNX."""
    if (nnx := sys.modules.get("flax.nnx")) is None:
        return call(values)
    try:
        written = _writes(nnx, call, dict(zip(call.arg_names, values, strict=True)))
        if not written:
            return call(values)
    except Exception as error:
        if "trace level" not in str(error):  # Flax says this with errors of several types.
            raise
        raise ValueError(
            "the function writes to or transforms a Flax NNX module from outside, which compiled "
            f"code cannot reach. {_WITHOUT_MODULES}"
        ) from error
    raise ValueError(
        f"the function writes to '{written[0].removesuffix('.value')}' of Flax NNX, but compiled "
        f"code changes no argument. {_WITHOUT_MODULES}"
    )


def _writes(nnx: Any, call: Call, arguments: dict[str, Any]) -> list[str]:
    """But for what it returns in a module or variable. An `nnx.State` is a value, as for JAX."""
    mutable = (nnx.Variable, nnx.Pytree)

    def objects(tree: Any, *opaque: type) -> dict[Any, Any]:
        found = jax.tree.leaves_with_path(tree, lambda node: isinstance(node, mutable + opaque))
        return {path: node for path, node in found if isinstance(node, mutable)}

    def arrays(tree: Any, *opaque: type) -> dict[str, Any]:
        return {
            _name(path + rest): leaf
            for path, node in objects(tree, *opaque).items()
            for rest, leaf in jax.tree.leaves_with_path(node)
            if isinstance(leaf, jax.Array | numbers.Number)
        }

    def structures(tree: Any) -> dict[str, Any]:
        return {_name(p): jax.tree.structure(node) for p, node in objects(tree, nnx.State).items()}

    written: list[str] = []

    def probe(inputs: dict[str, Any]) -> dict[str, Any]:
        copies = jax.tree.map_with_path(lambda path, x: inputs.get(_name(path), x), arguments)
        values = [copies[name] for name in arguments]
        returned = set(map(id, arrays(call(values)).values()))
        after = {name: x for name, x in arrays(copies, nnx.State).items() if id(x) not in returned}
        if (once := structures(copies)) != structures(arguments):
            call(values)  # Setting a mode, as eval() does, is harmless. Counting calls is not.
            written.extend(name for name, now in structures(copies).items() if now != once[name])
        return after

    if not objects(arguments, nnx.State):
        return []
    # Being another object proves nothing: nnx.jit puts back every variable, changed or not.
    before = arrays(arguments, nnx.State)
    closed, after = jax.make_jaxpr(probe, return_shape=True)(before)
    inputs = sorted(before)
    outputs = zip(sorted(after), jaxprs.forwarded_inputs(closed.jaxpr), strict=True)
    return [name for name, i in outputs if i is None or inputs[i] != name] + written


def _name(path: Any) -> str:
    return spell(key_path(path))
