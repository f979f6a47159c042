"""Attention, as two batched dots around a softmax: a chain that the compiler runs tile by tile."""

import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.scipy.special import logsumexp

from hlo2cpp._aten.op import Op, Table, cast, math_dtype, require, where, widen
from hlo2cpp._aten.ops.norms import safe_softmax
from hlo2cpp._aten.sizes import arrays_for, larger


def _batched_dot(x: Array, y: Array, y_axis: int) -> Array:
    """Contracts the last axis of `x`."""
    batch = jnp.broadcast_shapes(x.shape[:-2], y.shape[:-2])
    x, y = (jnp.broadcast_to(side, batch + side.shape[-2:]) for side in (x, y))
    dims = ([x.ndim - 1], [y.ndim + y_axis]), (range(len(batch)), range(len(batch)))
    return lax.dot_general(x, y, dims, preferred_element_type=math_dtype(x.dtype))


def _shared_by_heads(x: Array, query: Array) -> Array:
    return jnp.repeat(x, query.shape[-3] // x.shape[-3], -3)


def _scores(
    query: Array, key: Array, mask: Array | None, is_causal: bool, scale: float | None
) -> Array:
    scores = _batched_dot(query, key, -1)
    if scale is None:
        depth = larger(query.shape[-1], 1)
        scale = 1 / arrays_for(depth).sqrt(depth)
    scores *= cast(scale, scores.dtype)
    if is_causal:
        scores = where(jnp.tri(*scores.shape[-2:], dtype=bool), scores, -np.inf)
    if mask is None:
        return scores
    return where(mask, scores, -np.inf) if mask.dtype == bool else scores + widen(mask)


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
        key, value = _shared_by_heads(key, query), _shared_by_heads(value, query)
    weights = safe_softmax(_scores(query, key, mask, is_causal, scale), -1)
    return _batched_dot(weights, widen(value), -2)


def flash_attention(
    op: Op,
    query: Array,
    key: Array,
    value: Array,
    dropout: float,
    is_causal: bool,
    *,
    attn_mask: Array | None,
    scale: float | None,
) -> tuple[Array, Array]:
    """Also returns the logarithm of each softmax's denominator, or 0 for a masked row."""
    options = attn_mask, dropout, is_causal
    result = attention(op, query, key, value, *options, scale=scale, enable_gqa=True)
    totals = logsumexp(
        _scores(query, _shared_by_heads(key, query), attn_mask, is_causal, scale), -1
    )
    return result, where(totals == -np.inf, 0, totals)


OPS: Table = {
    "scaled_dot_product_attention": attention,
    "_scaled_dot_product_flash_attention_for_cpu": flash_attention,
}
