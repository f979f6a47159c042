"""Writes at indices that are data.

Where eager PyTorch would raise for an index out of range, nothing is written.
"""

import math
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import (
    Entry,
    Op,
    Table,
    along,
    cast,
    highest,
    is_float,
    lowest,
    require,
    where,
)
from hlo2cpp._aten.ops.gathers import element_subscripts, subscripts
from hlo2cpp._aten.ops.pointwise import scaled
from hlo2cpp._aten.sizes import is_fixed

# For each of PyTorch's reductions, JAX's method and the value that it leaves alone.
_REDUCTIONS = {
    None: ("set", None),
    "add": ("add", lambda dtype: 0),
    "sum": ("add", lambda dtype: 0),
    "mean": ("add", lambda dtype: 0),
    "multiply": ("multiply", lambda dtype: 1),
    "prod": ("multiply", lambda dtype: 1),
    "amax": ("max", lowest),
    "amin": ("min", highest),
}


def _update(x: Array, at: Any, values: Any, reduce: str | None, include_self: bool = True) -> Array:
    method, neutral = _REDUCTIONS[reduce]
    if x.dtype == bool:
        method = {"add": "max", "multiply": "min"}.get(method, method)
    if neutral and not include_self:
        x = x.at[at].set(neutral(x.dtype), mode="drop")
    result = getattr(x.at[at], method)(cast(values, x.dtype), mode="drop")
    if reduce != "mean":
        return result
    counts = jnp.maximum(jnp.full_like(x, include_self).at[at].add(1, mode="drop"), 1)
    return result / counts if is_float(x) else result // counts


def _without_wrapping(index: Array) -> Array:
    """For the ops in which a negative index is out of range. JAX would count it from the end."""
    return where(index < 0, highest(index.dtype), index)


def scatter(
    op: Op,
    x: Array,
    dim: int,
    index: Array,
    source: Any,
    reduction: str | None = None,
    *,
    reduce: str | None = None,
    include_self: bool = True,
) -> Array:
    if index.size == 0:
        return x
    (x, axis), index = along(x, dim), jnp.atleast_1d(_without_wrapping(index))
    if jnp.ndim(source):
        source = lax.slice(source, [0] * index.ndim, index.shape)
    return _update(x, element_subscripts(index, axis), source, reduction or reduce, include_self)


def _slices(x: Array, dim: int, index: Array) -> tuple[Array, tuple[Any, ...]]:
    x, axis = along(x, dim)
    return x, (slice(None),) * axis + (index.ravel(),)


def index_reduce(
    op: Op,
    x: Array,
    dim: int,
    index: Array,
    source: Any,
    reduce: str | None = None,
    *,
    include_self: bool = True,
) -> Array:
    x, at = _slices(x, dim, _without_wrapping(index))
    return _update(x, at, source, reduce, include_self)


def index_put(
    op: Op, x: Array, indices: Sequence[Array | None], values: Array, accumulate: bool
) -> Array:
    given = [(axis, index) for axis, index in enumerate(indices) if index is not None]
    if any(index.dtype in (bool, np.uint8) for _, index in given):
        require(len(given) == 1, "a mask together with other indices")
        return _put_where(op, x, *given[0], values, accumulate)
    return _update(x, subscripts(indices), values, "add" if accumulate else None)


def _put_where(op: Op, x: Array, axis: int, mask: Array, values: Array, accumulate: bool) -> Array:
    """`x[:, mask] = values`, where one axis of `values` may run over the elements selected."""
    after = x.ndim - axis - mask.ndim
    values = cast(values, x.dtype)
    values = values.reshape(((1,) * x.ndim + (1, *values.shape))[-(axis + 1 + after) :])
    rows = x.reshape(*x.shape[:axis], mask.size, *x.shape[axis + mask.ndim :])
    mask = cast(mask, bool).ravel()
    if values.shape[axis] == 0:
        return x
    if values.shape[axis] != 1:
        positions = lax.cumsum(cast(mask, np.int32)) - 1
        if not is_fixed(values.shape[axis]):  # There may be just one, for all.
            positions = jnp.minimum(positions, values.shape[axis] - 1)
        values = jnp.take(values, positions, axis)
    written = where(mask.reshape(-1, *[1] * after), rows + values if accumulate else values, rows)
    return written.reshape(x.shape)


def put(op: Op, x: Array, index: Array, source: Array, accumulate: bool) -> Array:
    return index_put(op, x.ravel(), [index.ravel()], source.ravel(), accumulate).reshape(x.shape)


def _max_unpool(rank: int, reduce: str | None = None) -> Entry:
    def entry(op: Op, x: Array, index: Array, *_: Any) -> Array:
        planes = math.prod(x.shape[:-rank])
        zeros = jnp.zeros(op.shape, x.dtype).reshape(planes, -1)
        filled = scatter(op, zeros, 1, index.reshape(planes, -1), x.reshape(planes, -1), reduce)
        return filled.reshape(op.shape)

    return entry


OPS: Table = {
    "scatter scatter_reduce": scatter,
    "scatter_add": lambda op, x, dim, index, source: scatter(op, x, dim, index, source, "add"),
    "index_copy index_reduce": index_reduce,
    "index_fill": lambda op, x, dim, index, value: _update(*_slices(x, dim, index), value, None),
    "index_add": lambda op, x, dim, index, source, *, alpha: index_reduce(
        op, x, dim, index, scaled(source, alpha), "add"
    ),
    "index_put _unsafe_index_put": index_put,
    "put": put,
    "max_unpool2d": _max_unpool(2),
    "max_unpool3d": _max_unpool(3),
    "max_pool2d_with_indices_backward": lambda op, gradient, *rest: _max_unpool(2, "add")(
        op, gradient, rest[-1]
    ),
}
