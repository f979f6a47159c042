"""Presents a jax.export artefact as a function, with the names and donations that it had."""

import re
from collections.abc import Mapping
from typing import Any

import jax

from hlo2cpp._call import Call, in_order
from hlo2cpp._module import Module


def deserialize(data: bytes | bytearray) -> jax.export.Exported:
    try:
        return jax.export.deserialize(bytearray(data))
    except ImportError:
        raise
    except Exception as error:  # FlatBuffers check nothing, so any fault can arise.
        raise ValueError(
            f"this is neither StableHLO nor a jax.export artefact that JAX can read: {error!r}"
        ) from None


def declared_arguments(exported: jax.export.Exported) -> tuple[Any, ...]:
    """Their shapes and types, in the order that `describe` gives them."""
    shapes = [
        jax.ShapeDtypeStruct(array.shape, array.dtype, weak_type=array.weak_type)
        for array in exported.in_avals
    ]
    positional, keywords = exported.in_tree.unflatten(shapes)
    return *positional, *keywords.values()


def describe(
    exported: jax.export.Exported, args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> Call:
    """Its keyword arguments may also follow the others, in alphabetical order."""
    positional, keywords = exported.in_tree.unflatten(exported.in_avals)
    declared = declared_arguments(exported)
    if not args and not kwargs:
        args = declared
    if (count := len(args) + len(kwargs)) != len(declared):
        raise TypeError(f"the artefact takes {len(declared)} arguments, not {count}")
    types = {array.dtype for array in exported.in_avals}
    if any(jax.dtypes.canonicalize_dtype(t, allow_extended_dtype=True) != t for t in types):
        raise ValueError("the artefact takes 64-bit arrays: set JAX_ENABLE_X64=1")

    def function(*values: Any) -> Any:
        split = len(positional)
        return exported.call(*values[:split], **dict(zip(keywords, values[split:], strict=True)))

    names = [f"arg{i}" for i in range(len(positional))] + list(keywords)
    owners = [i for i, arg in enumerate(declared) for _ in jax.tree.leaves(arg)]
    donated = set()
    kept = Module(exported.mlir_module_serialized).signature()["arguments"]
    for leaf, argument in zip(exported.module_kept_var_idx, kept, strict=True):
        name = re.match(r"\w+", argument["path"])
        if name and name[0] != "args" and owners[leaf] < len(positional):
            names[owners[leaf]] = name[0]
        if argument["donated"]:
            donated.add(owners[leaf])
    args = tuple(in_order(names, args, kwargs, len(names)))
    return Call(exported.fun_name, jax.jit(function, donate_argnums=sorted(donated)), args, names)
