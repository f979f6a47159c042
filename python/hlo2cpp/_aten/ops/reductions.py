"""Reductions, their cumulative forms, and distances."""

import math
from collections.abc import Callable

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Dims, Entry, Op, Table, along, axes, cast, require_fixed, where, widen
from hlo2cpp._aten.ops.sorting import bisect
from hlo2cpp._aten.sizes import cut, is_at_most

# JAX's method for each, and the value that it leaves alone.
_SEGMENT_REDUCTIONS = {
    "sum": ("add", 0.0),
    "mean": ("add", 0.0),
    "prod": ("multiply", 1.0),
    "max": ("max", -math.inf),
    "min": ("min", math.inf),
}


def _reduction(reduce: Callable[..., Array]) -> Entry:
    """The operand first becomes the result's type, which is what `dtype=` asks for."""
    return lambda op, x, dims=None, keepdim=False: reduce(widen(cast(x, op.dtype)), axes(x, dims))


def _logical(reduce: Callable[..., Array]) -> Entry:
    """Unlike other reductions, these reduce no axis if their list is empty."""
    return lambda op, x, dims=None, keepdim=False: reduce(
        cast(x, bool), () if dims == [] else axes(x, dims)
    )


def _position(find: Callable[..., Array]) -> Entry:
    return lambda op, x, dim, keepdim: find(x, dim if x.ndim else None)


def _with_position(reduce: Callable[..., Array], find: Callable[..., Array]) -> Entry:
    return lambda op, x, dim, keepdim: (reduce(*along(x, dim)), find(*along(x, dim)))


def variance_and_mean(
    op: Op, x: Array, dims: Dims, *, correction: float | None, keepdim: bool
) -> tuple[Array, Array]:
    x, over = widen(x), axes(x, dims)
    mean = jnp.mean(x, over, keepdims=True)
    count = math.prod(x.shape[axis] for axis in over) - (1 if correction is None else correction)
    total = jnp.sum(_squared_magnitude(x - mean), over)
    if isinstance(count, int | float):
        return total / max(count, 0), mean
    return total / jnp.maximum(cast(count, total.dtype), 0), mean


def variance(op: Op, x: Array, dims: Dims, *, correction: float | None, keepdim: bool) -> Array:
    return variance_and_mean(op, x, dims, correction=correction, keepdim=keepdim)[0]


def _squared_magnitude(x: Array) -> Array:
    return x.real * x.real + x.imag * x.imag if jnp.iscomplexobj(x) else x * x


def norm(x: Array, order: float, over: Dims) -> Array:
    if order == 2:
        return jnp.sqrt(jnp.sum(_squared_magnitude(x), over))
    if order == 0:
        return jnp.sum(x != 0, over)
    if math.isinf(order):
        return jnp.max(abs(x), over, initial=0) if order > 0 else jnp.min(abs(x), over)
    return jnp.sum(abs(x), over) if order == 1 else jnp.sum(abs(x) ** order, over) ** (1 / order)


def vector_norm(op: Op, x: Array, order: float, dims: Dims, keepdim: bool) -> Array:
    return norm(widen(cast(x, jnp.promote_types(x.dtype, op.dtype))), order, axes(x, dims))


def pairwise_distances(op: Op, x: Array, order: float) -> Array:
    require_fixed(x.shape[:1], "the number of points")
    first, second = np.triu_indices(x.shape[0], 1)
    return norm(x[first] - x[second], order, -1)


def _cumulative(accumulate: Callable[..., Array]) -> Entry:
    def entry(op: Op, x: Array, dim: int) -> Array:
        x, axis = along(widen(cast(x, op.dtype)), dim)
        if is_at_most(1, size := x.shape[axis]):
            return accumulate(x, axis)
        # JAX takes no axis that is empty at some sizes.
        longer = jnp.pad(x, [(0, int(i == axis)) for i in range(x.ndim)])
        return cut(accumulate(longer, axis), axis, 0, size)

    return entry


def _running_extreme(accumulate: Callable[..., Array]) -> Entry:
    """The index is that of the last element that equalled the extreme so far, or was NaN."""

    def entry(op: Op, x: Array, dim: int) -> tuple[Array, Array]:
        x, axis = along(cast(x, np.uint8) if x.dtype == bool else x, dim)
        extreme = accumulate(x, axis)
        positions = lax.broadcasted_iota(np.int32, x.shape, axis)
        return extreme, lax.cummax(where((x == extreme) | (x != x), positions, 0), axis)

    return entry


def by_segment(
    op: Op,
    x: Array,
    reduce: str,
    *,
    lengths: Array | None,
    offsets: Array | None,
    axis: int,
    unsafe: bool,
    initial: float | None,
) -> Array:
    """Segments lie along the last axis of `lengths` or `offsets`, which is `axis` of the data."""
    if offsets is None:
        offsets = jnp.cumulative_sum(lengths, axis=-1, include_initial=True)
    axis, shape = offsets.ndim - 1, op.shape
    x = widen(x).reshape(math.prod(shape[:axis]), x.shape[axis], math.prod(shape[axis + 1 :]))
    offsets = offsets.reshape(x.shape[0], -1)
    segments = bisect(offsets, lax.broadcasted_iota(offsets.dtype, x.shape[:2], 1), right=True) - 1
    method, neutral = _SEGMENT_REDUCTIONS[reduce]
    start = jnp.full(
        (x.shape[0], shape[axis], x.shape[2]), neutral if initial is None else initial, x.dtype
    )
    at = start.at[jnp.arange(x.shape[0])[:, None], segments]
    result = getattr(at, method)(x, mode="drop", wrap_negative_indices=False)
    if reduce == "mean":  # That of an empty segment is `initial`, or else NaN.
        result /= jnp.maximum(jnp.diff(offsets), initial is not None)[..., None]
    return result.reshape(shape)


OPS: Table = {
    "sum": _reduction(jnp.sum),
    "prod": _reduction(jnp.prod),
    "mean": _reduction(jnp.mean),
    "amax max.default": _reduction(jnp.max),
    "amin min.default": _reduction(jnp.min),
    "any": _logical(jnp.any),
    "all": _logical(jnp.all),
    "argmax": _position(jnp.argmax),
    "argmin": _position(jnp.argmin),
    "max.dim": _with_position(jnp.max, jnp.argmax),
    "min.dim": _with_position(jnp.min, jnp.argmin),
    "var.correction": variance,
    "var_mean.correction": variance_and_mean,
    "linalg_vector_norm": vector_norm,
    "dist": lambda op, x, y, order: norm(widen(x - y), order, None),
    "_cdist_forward": lambda op, x, y, order, mode: norm(
        x[..., :, None, :] - y[..., None, :, :], order, -1
    ),
    "_pdist_forward": pairwise_distances,
    "cumsum": _cumulative(lax.cumsum),
    "cumprod": _cumulative(lax.cumprod),
    "logcumsumexp": _cumulative(lax.cumlogsumexp),
    "cummax": _running_extreme(lax.cummax),
    "cummin": _running_extreme(lax.cummin),
    "segment_reduce": by_segment,
}
