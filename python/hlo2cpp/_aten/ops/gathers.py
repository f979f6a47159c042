"""Reads at indices that are data.

Where eager PyTorch would raise for an index out of range, the value read is NaN, or an integer
type's extreme.
"""

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Op, Table, along, cast, on_axis, require, where, widen
from hlo2cpp._aten.ops.reductions import norm

_SUM, _MEAN, _MAX = range(3)


def subscripts(indices: Sequence[Array | None]) -> tuple[Any, ...]:
    return tuple(slice(None) if index is None else index for index in indices)


def element_subscripts(index: Array, axis: int) -> tuple[Array, ...]:
    """Each element's own position, except that `index` gives the one along `axis`."""
    grids = [on_axis(lax.iota(index.dtype, n), i, index.ndim) for i, n in enumerate(index.shape)]
    return (*grids[:axis], index, *grids[axis + 1 :])


def index(op: Op, x: Array, indices: Sequence[Array | None]) -> Array:
    return x.at[subscripts(indices)].get(mode="fill")


def index_select(op: Op, x: Array, dim: int, index: Array) -> Array:
    x, axis = along(x, dim)
    return x.at[(slice(None),) * axis + (index,)].get(mode="fill", wrap_negative_indices=False)


def gather(op: Op, x: Array, dim: int, index: Array, *, sparse_grad: bool) -> Array:
    x, axis = along(x, dim)
    at = x.at[element_subscripts(jnp.atleast_1d(index), axis)]
    return at.get(mode="fill", wrap_negative_indices=False)


def embedding_renorm(op: Op, table: Array, index: Array, most: float, order: float) -> Array:
    norms = norm(widen(table), order, 1)[:, None]
    is_used = jnp.zeros(norms.shape, bool).at[index].set(True)
    return where(is_used & (norms > most), table * (most / (norms + 1e-7)), table)


def embedding_bag(
    op: Op,
    table: Array,
    index: Array,
    offsets: Array,
    scale_grad_by_freq: bool,
    mode: int,
    sparse: bool,
    weights: Array | None,
    include_last_offset: bool,
    padding_index: int,
) -> tuple[Array, None, None, None]:
    rows = widen(index_select(op, table, 0, index))
    rows = rows if weights is None else rows * weights[:, None]
    # Rows that are padding, or lie beyond the last offset, go to a bag that does not exist.
    bags = where(index == padding_index, op.shape[0], _run_of_each(offsets, index.shape[0]))
    sizes = jnp.zeros((op.shape[0], 1), rows.dtype).at[bags].add(1)
    if mode == _MAX:
        result = where(sizes > 0, jnp.full(op.shape, -np.inf, rows.dtype).at[bags].max(rows), 0)
    else:
        result = jnp.zeros(op.shape, rows.dtype).at[bags].add(rows)
    return result / jnp.maximum(sizes, 1) if mode == _MEAN else result, None, None, None


def _run_of_each(starts: Array, count: int) -> Array:
    """For each of `count` elements, which run it is in."""
    return lax.cumsum(jnp.zeros(count, np.int32).at[starts].add(1)) - 1


def masked_scatter(op: Op, x: Array, mask: Array, source: Array) -> Array:
    if source.size == 0:
        return jnp.broadcast_to(x, op.shape)
    mask = jnp.broadcast_to(mask, op.shape)
    taken = lax.cumsum(cast(mask.ravel(), np.int32)).reshape(op.shape)
    return where(mask, source.ravel().at[taken - 1].get(mode="fill"), x)


def nonzero_static(op: Op, x: Array, *, size: int, fill_value: int) -> Array:
    require(x.ndim > 0, "a scalar")
    return jnp.argwhere(x, size=size, fill_value=fill_value)


OPS: Table = {
    "index _unsafe_index": index,
    "index_select": index_select,
    "gather": gather,
    "take": lambda op, x, at: index(op, x.ravel(), [at]),
    # The other arguments of `embedding` concern only its gradient.
    "embedding": lambda op, table, at, *_: index_select(op, table, 0, at),
    "embedding_renorm": embedding_renorm,
    "_embedding_bag _embedding_bag_forward_only": embedding_bag,
    "repeat_interleave.Tensor": lambda op, counts, *, output_size: _run_of_each(
        jnp.cumsum(counts) - counts, op.shape[0]
    ),
    "masked_scatter": masked_scatter,
    "nonzero_static": nonzero_static,
}
