"""Reads `dynamic_shapes`, which says of the examples which sizes are chosen at run time."""

from typing import Any

import jax

from hlo2cpp._call import Call
from hlo2cpp._names import key_path, spell

Shape = tuple[Any, ...]  # Of numbers and JAX's symbolic dimensions.


def is_symbolic(shape: Shape) -> bool:
    return any(map(jax.export.is_symbolic_dim, shape))


def of_jax_leaves(call: Call, dynamic_shapes: Any) -> list[Shape | None]:
    """For each leaf of the arguments. As in JAX, one shape may serve a whole pytree."""
    given = []
    specs = call.by_argument(dynamic_shapes)
    for name, example, spec in zip(call.arg_names, call.args, specs, strict=True):
        parts, tree = jax.tree.flatten(spec, _is_one_spec)
        try:
            subtrees = tree.flatten_up_to(example)
        except ValueError as error:
            raise ValueError(f"dynamic_shapes is not nested as '{name}' is: {error}") from None
        spread = [p for p, sub in zip(parts, subtrees, strict=True) for _ in jax.tree.leaves(sub)]
        for part, (path, leaf) in zip(spread, jax.tree.leaves_with_path(example), strict=True):
            given.append((spell((name, *key_path(path))), leaf, getattr(part, "shape", part)))
    shapes = [shape for _, leaf, spec in given for shape in (spec, getattr(leaf, "shape", None))]
    sizes = [size for shape in shapes if isinstance(shape, tuple) for size in shape]
    scopes = [size.scope for size in sizes if jax.export.is_symbolic_dim(size)]
    scope = scopes[0] if scopes else jax.export.SymbolicScope()
    return [_shape(*each, scope) for each in given]


def _is_one_spec(spec: Any) -> bool:
    return spec is None or (
        type(spec) is tuple
        and all(isinstance(size, int) or jax.export.is_symbolic_dim(size) for size in spec)
    )


def _shape(name: str, example: Any, spec: Any, scope: Any) -> Shape | None:
    if spec is None:
        return None
    if not isinstance(spec, str | tuple):
        raise TypeError(f"dynamic_shapes has {spec!r} for '{name}', and not a shape such as 'n, _'")
    actual = tuple(getattr(example, "shape", ()))
    try:
        shape: Any = spec
        if isinstance(spec, str):
            shape = jax.export.symbolic_shape(spec, like=actual, scope=scope)
    except (ValueError, IndexError) as error:
        raise ValueError(f"dynamic_shapes cannot give '{name}' its shape: {error}") from None
    pairs = zip(shape, actual, strict=False)
    if len(shape) != len(actual) or any(isinstance(a, int) and a != b for a, b in pairs):
        raise ValueError(f"'{name}' has the shape {actual}, and in dynamic_shapes {shape}")
    return shape if is_symbolic(shape) else None
