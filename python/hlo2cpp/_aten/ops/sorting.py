"""Ops that order or search. NaN is the greatest value, and equal elements keep their order."""

from collections.abc import Callable

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Entry, Op, Table, along, cast, is_float, where
from hlo2cpp._aten.sizes import is_fixed

Pair = tuple[Array, Array]


def _reversed_order(x: Array) -> Array:
    return -x if is_float(x) else ~x


def _sorted(x: Array, axis: int) -> Pair:
    positions = lax.broadcasted_iota(np.int32, x.shape, axis)
    return lax.sort((x, positions), axis, is_stable=True, num_keys=1)


def sort(
    op: Op,
    x: Array,
    by_position: int = -1,
    reverse: bool = False,
    *,
    stable: bool | None = None,
    dim: int | None = None,
    descending: bool = False,
) -> Pair:
    x, axis = along(x, by_position if dim is None else dim)
    if not (reverse or descending):
        return _sorted(x, axis)
    values, positions = _sorted(lax.rev(x, [axis]), axis)
    return lax.rev(values, [axis]), x.shape[axis] - 1 - lax.rev(positions, [axis])


def top_k(op: Op, x: Array, k: int, dim: int, largest: bool, is_sorted: bool) -> Pair:
    x, axis = along(x, dim)
    x = jnp.moveaxis(x, axis, -1)
    # HLO orders NaN by its sign.
    keys = where(x != x, np.nan, x) if is_float(x) else x
    values, positions = lax.top_k(keys if largest else _reversed_order(keys), k)
    values = values if largest else _reversed_order(values)
    return jnp.moveaxis(values, -1, axis), jnp.moveaxis(positions, -1, axis)


def _by_rank(choose: Callable[..., Array]) -> Entry:
    """`choose` picks a position in each sorted row."""

    def entry(op: Op, x: Array, dim: int | None = None, keepdim: bool = False) -> Array | Pair:
        if x.size == 0:
            return jnp.full((), np.nan)
        x = x.ravel() if dim is None else jnp.moveaxis(*along(x, dim), -1)
        rows, positions = _sorted(x, x.ndim - 1)
        rank = jnp.broadcast_to(choose(rows), rows.shape[:-1])[..., None]
        value, position = (jnp.take_along_axis(array, rank, -1) for array in (rows, positions))
        return value if dim is None else (value, position)

    return entry


def _middle_of_numbers(rows: Array) -> Array:
    return jnp.maximum(jnp.sum(rows == rows, -1) - 1, 0) // 2


def _middle_or_nan(rows: Array) -> Array:
    numbers = jnp.sum(rows == rows, -1)
    return where(numbers < rows.shape[-1], numbers, (numbers - 1) // 2)


def _end_of_longest_run(rows: Array) -> Array:
    positions = lax.broadcasted_iota(np.int32, rows.shape, rows.ndim - 1)
    starts = where(rows != jnp.roll(rows, 1, -1), positions, 0)
    return jnp.argmax(positions - lax.cummax(starts, rows.ndim - 1), -1)


def bisect(rows: Array, values: Array, right: bool) -> Array:
    """Where each value belongs in the one row, or in its own. It probes where PyTorch does."""

    def halve(_: object, bounds: Pair) -> Pair:
        low, high = bounds
        middle = low + ((high - low) >> 1)
        probe = rows[middle] if rows.ndim == 1 else jnp.take_along_axis(rows, middle, -1)
        is_above = (low < high) & ~(probe > values if right else probe >= values)
        return where(is_above, middle + 1, low), where(is_above, high, middle)

    size = rows.shape[-1]
    bounds = jnp.zeros(values.shape, np.int32), jnp.full(values.shape, size, np.int32)
    if not is_fixed(size):
        return lax.fori_loop(0, 64 - lax.clz(cast(size, np.int64)), halve, bounds)[0]
    for step in range(size.bit_length()):
        bounds = halve(step, bounds)
    return bounds[0]


def search_sorted(
    op: Op,
    rows: Array,
    values: Array,
    *,
    out_int32: bool,
    right: bool,
    side: str | None = None,
    sorter: Array | None = None,
) -> Array:
    rows = rows if sorter is None else jnp.take_along_axis(rows, sorter, -1)
    return bisect(
        cast(rows, op.common_dtype), cast(values, op.common_dtype), right or side == "right"
    )


def is_in(op: Op, x: Array, choices: Array, *, assume_unique: bool, invert: bool) -> Array:
    return jnp.isin(jnp.asarray(x), jnp.asarray(choices), invert=invert)


OPS: Table = {
    "sort": sort,
    "topk": top_k,
    "kthvalue": lambda op, x, k, dim, keepdim: _by_rank(lambda _: cast(k - 1, int))(op, x, dim),
    "median": _by_rank(_middle_or_nan),
    "nanmedian": _by_rank(_middle_of_numbers),
    "mode": _by_rank(_end_of_longest_run),
    "searchsorted": search_sorted,
    "bucketize": lambda op, x, edges, *, out_int32, right: search_sorted(
        op, edges, x, out_int32=out_int32, right=right
    ),
    "isin": is_in,
}
