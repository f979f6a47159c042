"""`as_strided`, which addresses a tensor's storage. Arrays have none, so it is worked out here
from the strides that PyTorch traced.
"""

import math
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Ints, Op, Table, cast, require


def _addresses(shape: Ints, strides: Ints, offset: int, xp: Any = np) -> Any:
    grids = xp.indices(shape, np.int64, sparse=True)
    steps = (grid * stride for grid, stride in zip(grids, strides, strict=True))
    return sum(steps, xp.full(shape, offset, np.int64))


def _positions(tensor: Any, shape: Ints, strides: Ints, offset: int | None) -> tuple[Ints, Array]:
    """An order of the tensor's axes, and the view's positions in the tensor flattened that way."""
    order = sorted(range(tensor.ndim), key=tensor.stride, reverse=True)
    own_shape = [tensor.shape[axis] for axis in order]
    own_strides = [tensor.stride(axis) for axis in order]
    first = 0 if offset is None else offset - tensor.storage_offset()
    last = first + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
    outside = "a view of storage outside the tensor"
    if all(
        n == 1 or own_strides[i] == math.prod(own_shape[i + 1 :]) for i, n in enumerate(own_shape)
    ):
        require(first >= 0 and last < tensor.numel(), outside)
        return order, _addresses(shape, strides, first, jnp)
    # The tensor has gaps or repeats, so look each address up.
    own, wanted = _addresses(own_shape, own_strides, 0).ravel(), _addresses(shape, strides, first)
    require(np.isin(wanted, own).all(), outside)
    ascending = np.argsort(own)
    return order, jnp.asarray(ascending[np.searchsorted(own, wanted, sorter=ascending)])


def as_strided(op: Op, x: Array, shape: Ints, strides: Ints, offset: int | None) -> Array:
    order, positions = _positions(op.operands[0], shape, strides, offset)
    return lax.transpose(x, order).ravel().at[positions].get(mode="promise_in_bounds")


def as_strided_scatter(
    op: Op, x: Array, part: Array, shape: Ints, strides: Ints, offset: int | None
) -> Array:
    if part.size == 0:
        return x
    order, positions = _positions(op.operands[0], shape, strides, offset)
    stored = lax.transpose(x, order)
    written = stored.ravel().at[positions].set(cast(part, x.dtype))
    return lax.transpose(written.reshape(stored.shape), np.argsort(order))


def resize(op: Op, x: Array, shape: Ints) -> Array:
    """Keeps the start of the storage, so it is refused if the tensor would grow."""
    return as_strided(op, x, shape, op.results[0].stride(), None)


OPS: Table = {
    "resize": resize,
    "as_strided as_strided_copy": as_strided,
    "as_strided_scatter": as_strided_scatter,
}
