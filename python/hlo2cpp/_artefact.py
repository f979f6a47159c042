"""Presents a jax.export artefact as a function, with the names and donations that it had."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import jax

from hlo2cpp import _stablehlo
from hlo2cpp._call import Call, in_order


def deserialize(data: bytes | bytearray) -> jax.export.Exported:
    try:
        return jax.export.deserialize(bytearray(data))
    except ImportError:
        raise
    except Exception as error:  # FlatBuffers check nothing, so any fault can arise.
        raise ValueError(
            f"this is neither StableHLO nor a jax.export artefact that JAX can read: {error!r}"
        ) from None


def describe(
    exported: jax.export.Exported, args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> Call:
    """Its keyword arguments may also follow the others, in alphabetical order."""
    shapes = [
        jax.ShapeDtypeStruct(array.shape, array.dtype, weak_type=array.weak_type)
        for array in exported.in_avals
    ]
    positional, keywords = exported.in_tree.unflatten(shapes)
    declared = (*positional, *keywords.values())
    if not args and not kwargs:
        if any(jax.export.is_symbolic_dim(size) for array in shapes for size in array.shape):
            raise ValueError("the artefact has symbolic shapes: export it with example arguments")
        args = declared
    if (count := len(args) + len(kwargs)) != len(declared):
        raise TypeError(f"the artefact takes {len(declared)} arguments, not {count}")
    types = {array.dtype for array in shapes}
    if any(jax.dtypes.canonicalize_dtype(t, allow_extended_dtype=True) != t for t in types):
        raise ValueError("the artefact takes 64-bit arrays: set JAX_ENABLE_X64=1")

    def function(*values: Any) -> Any:
        split = len(positional)
        return exported.call(*values[:split], **dict(zip(keywords, values[split:], strict=True)))

    names = [f"arg{i}" for i in range(len(positional))] + list(keywords)
    owners = [i for i, arg in enumerate(declared) for _ in jax.tree.leaves(arg)]
    donated = set()
    for leaf, path, is_donated in _kept_leaves(exported):
        name = re.match(r"\w+", path)
        if name and name[0] != "args" and owners[leaf] < len(positional):
            names[owners[leaf]] = name[0]
        if is_donated:
            donated.add(owners[leaf])
    args = tuple(in_order(names, args, kwargs, len(names)))
    return Call(exported.fun_name, jax.jit(function, donate_argnums=sorted(donated)), args, names)


def _kept_leaves(exported: jax.export.Exported) -> Iterator[tuple[int, str, bool]]:
    """The position, path and donation of each argument that the artefact's module uses."""
    module = _stablehlo.parse(exported.mlir_module_serialized)
    function = _stablehlo.function_named(module, "_wrapped_jax_export_main", "main")
    attributes = list(function.arg_attrs) if "arg_attrs" in function.attributes else None
    # They come last, after any for the platform, for symbolic sizes and for effects.
    arguments = reversed(_stablehlo.array_arguments(function))
    for leaf, argument in zip(reversed(exported.module_kept_var_idx), arguments, strict=False):
        marks = attributes[argument.arg_number] if attributes else ()
        is_donated = "tf.aliasing_output" in marks or "jax.buffer_donor" in marks
        yield leaf, _stablehlo.given_name(argument) or "", is_donated
