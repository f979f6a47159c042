"""`as_strided`, which addresses a tensor's storage. Arrays have none, so it is worked out here
from the strides that PyTorch traced.
"""

import math
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Ints, Op, Table, cast, require, require_fixed


def _addresses(shape: Ints, strides: Ints, offset: int, xp: Any = np) -> Any:
    grids = xp.ix_(*(xp.arange(size, dtype=np.int64) for size in shape))
    steps = (grid * stride for grid, stride in zip(grids, strides, strict=True))
    return sum(steps, xp.full(shape, offset, np.int64))


def _example(size: Any) -> int:
    return size if isinstance(size, int) else size.node.hint


def _positions(op: Op, shape: Ints, strides: Ints, offset: int | None) -> tuple[Ints, Array]:
    """An order of the tensor's axes, and the view's positions in the tensor flattened that way."""
    tensor = op.operands[0]
    order = sorted(range(tensor.ndim), key=lambda axis: _example(tensor.stride(axis)), reverse=True)
    own_shape = op.sizes([tensor.shape[axis] for axis in order])
    own_strides = op.sizes([tensor.stride(axis) for axis in order])
    first = 0 if offset is None else offset - op.sizes([tensor.storage_offset()])[0]
    last = first + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
    outside = "a view of storage outside the tensor"
    if all(
        n == 1 or own_strides[i] == math.prod(own_shape[i + 1 :]) for i, n in enumerate(own_shape)
    ):
        require(first >= 0 and last < math.prod(own_shape), outside)
        return order, _addresses(shape, strides, first, jnp)
    # The tensor has gaps or repeats, so look each address up.
    require_fixed([*own_shape, *own_strides, *shape, *strides, first], "the size of such a view")
    own, wanted = _addresses(own_shape, own_strides, 0).ravel(), _addresses(shape, strides, first)
    require(np.isin(wanted, own).all(), outside)
    ascending = np.argsort(own)
    return order, jnp.asarray(ascending[np.searchsorted(own, wanted, sorter=ascending)])


def as_strided(op: Op, x: Array, shape: Ints, strides: Ints, offset: int | None) -> Array:
    order, positions = _positions(op, shape, strides, offset)
    return lax.transpose(x, order).ravel().at[positions].get(mode="promise_in_bounds")


def as_strided_scatter(
    op: Op, x: Array, part: Array, shape: Ints, strides: Ints, offset: int | None
) -> Array:
    if part.size == 0:
        return x
    order, positions = _positions(op, shape, strides, offset)
    stored = lax.transpose(x, order)
    written = stored.ravel().at[positions].set(cast(part, x.dtype))
    return lax.transpose(written.reshape(stored.shape), np.argsort(order))


def resize(op: Op, x: Array, shape: Ints) -> Array:
    """Keeps the start of the storage, so it is refused if the tensor would grow."""
    return as_strided(op, x, shape, op.sizes(op.results[0].stride()), None)


OPS: Table = {
    "resize": resize,
    "as_strided as_strided_copy": as_strided,
    "as_strided_scatter": as_strided_scatter,
}
