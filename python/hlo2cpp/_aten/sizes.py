"""Computing with sizes that may be chosen at run time, which are JAX's symbolic dimensions.

`==` on those means equal at all sizes, so `size != 1` proves nothing. `<` raises unless JAX can
decide it, and JAX proves less than PyTorch has already made sure of.
"""

import math
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

Size = Any  # An int, or a symbolic dimension.

larger = jax.core.max_dim
smaller = jax.core.min_dim


def is_fixed(*sizes: Size) -> bool:
    return not any(map(jax.export.is_symbolic_dim, sizes))


def is_size(value: Any) -> bool:
    return isinstance(value, int) or not is_fixed(value)


def is_at_most(a: Size, b: Size) -> bool:
    """Whether that is known to hold at all sizes."""
    try:
        return bool(a <= b)
    except jax.errors.InconclusiveDimensionOperation:
        return False


def arrays_for(*sizes: Size) -> Any:
    """NumPy, which computes a table of positions now, unless that must wait for these sizes."""
    return np if is_fixed(*sizes) else jnp


def cut(x: Array, axis: int, start: Size, end: Size, step: int = 1) -> Array:
    """A slice that is known to lie within the array."""
    if is_at_most(0, start) and is_at_most(start, end) and is_at_most(end, x.shape[axis]):
        return lax.slice_in_dim(x, start, end, step, axis)
    margins = [(0, 0, 0)] * x.ndim
    margins[axis] = (-start, end - x.shape[axis], 0)
    return lax.slice_in_dim(lax.pad(x, np.zeros((), x.dtype), margins), 0, None, step, axis)


def respell(x: Array, shape: Sequence[Size]) -> Array:
    """Gives sizes other expressions of the same values, as `(n + 1) // 2` for `n - n // 2`."""
    if tuple(shape) == x.shape:
        return x
    margins = [(0, new - old, 0) for new, old in zip(shape, x.shape, strict=True)]
    return lax.pad(x, np.zeros((), x.dtype), margins)


def reshape(x: Array, shape: Sequence[Size]) -> Array:
    """To a shape that is known to have as many elements."""
    count = math.prod(shape)
    return (x if x.size == count else respell(x.ravel(), [count])).reshape(shape)
