"""Attention, as two batched dots around a softmax: a chain that the compiler runs tile by tile."""

import math

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Op, Table, cast, math_dtype, require, where, widen
from hlo2cpp._aten.ops.norms import safe_softmax


def _batched_dot(x: Array, y: Array, y_axis: int) -> Array:
    """Contracts the last axis of `x`."""
    batch = jnp.broadcast_shapes(x.shape[:-2], y.shape[:-2])
    x, y = (jnp.broadcast_to(side, batch + side.shape[-2:]) for side in (x, y))
    dims = ([x.ndim - 1], [y.ndim + y_axis]), (range(len(batch)), range(len(batch)))
    return lax.dot_general(x, y, dims, preferred_element_type=math_dtype(x.dtype))


def attention(
    op: Op,
    query: Array,
    key: Array,
    value: Array,
    mask: Array | None,
    dropout: float,
    is_causal: bool,
    *,
    scale: float | None,
    enable_gqa: bool,
) -> Array:
    require(dropout == 0, "dropout in attention")
    if enable_gqa:
        key, value = (jnp.repeat(x, query.shape[-3] // x.shape[-3], -3) for x in (key, value))
    scores = _batched_dot(query, key, -1)
    scores *= 1 / math.sqrt(max(query.shape[-1], 1)) if scale is None else scale
    if is_causal:
        scores = where(jnp.tri(*scores.shape[-2:], dtype=bool), scores, -np.inf)
    if mask is not None:
        scores = where(mask, scores, -np.inf) if mask.dtype == bool else scores + widen(mask)
    return _batched_dot(safe_softmax(scores, -1), cast(value, scores.dtype), -2)


OPS: Table = {"scaled_dot_product_attention": attention}
