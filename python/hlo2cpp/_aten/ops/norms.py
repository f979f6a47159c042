"""Softmax and the normalisation layers."""

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Ints, Op, Table, along, on_axis, where, widen
from hlo2cpp._aten.sizes import reshape

Triple = tuple[Array, Array | None, Array | None]


def softmax(op: Op, x: Array, dim: int, half_to_float: bool) -> Array:
    x, axis = along(widen(x), dim)
    powers = lax.exp(x - x.max(axis, keepdims=True))
    return powers * (1 / powers.sum(axis, keepdims=True))


def safe_softmax(x: Array, axis: int) -> Array:
    """A row that is all -inf gives zeros. That costs a step for each row, not for each element."""
    greatest = x.max(axis, keepdims=True, initial=-np.inf)
    powers = lax.exp(x - where(greatest == -np.inf, 0, greatest))
    total = powers.sum(axis, keepdims=True)
    return powers * (1 / where(total == 0, 1, total))


def log_softmax(op: Op, x: Array, dim: int, half_to_float: bool) -> Array:
    x, axis = along(widen(x), dim)
    shifted = x - x.max(axis, keepdims=True)
    return shifted - lax.log(lax.exp(shifted).sum(axis, keepdims=True))


def _standardize(x: Array, over: Ints, epsilon: float) -> tuple[Array, Array, Array]:
    """Also returns the mean and the reciprocal of the deviation."""
    x, over = widen(x), tuple(over)
    mean = x.mean(over, keepdims=True)
    centred = x - mean
    scale = lax.rsqrt((centred * centred).mean(over, keepdims=True) + epsilon)
    return centred * scale, mean, scale


def _affine(x: Array, weight: Array | None, bias: Array | None) -> Array:
    x = x if weight is None else x * widen(weight)
    return x if bias is None else x + widen(bias)


def _affine_by_channel(x: Array, *vectors: Array | None) -> Array:
    return _affine(x, *(v if v is None else on_axis(v, 1, x.ndim) for v in vectors))


def layer_norm(
    op: Op, x: Array, shape: Ints, weight: Array | None, bias: Array | None, epsilon: float
) -> Triple:
    y, mean, scale = _standardize(x, range(x.ndim - len(shape), x.ndim), epsilon)
    return _affine(y, weight, bias), mean, scale


def group_norm(
    op: Op,
    x: Array,
    weight: Array | None,
    bias: Array | None,
    batch: int,
    channels: int,
    pixels: int,
    groups: int,
    epsilon: float,
) -> Triple:
    y, mean, scale = _standardize(
        reshape(x, [batch, groups, channels // groups * pixels]), [2], epsilon
    )
    return _affine_by_channel(reshape(y, x.shape), weight, bias), mean, scale


def batch_norm_by_running_statistics(
    op: Op,
    x: Array,
    weight: Array | None,
    bias: Array | None,
    mean: Array,
    variance: Array,
    momentum: float,
    epsilon: float,
) -> Triple:
    """One scale and one shift for each channel, which are computed with the weights."""
    scale = _affine(1 / jnp.sqrt(widen(variance) + epsilon), weight, None)
    shift = _affine(-widen(mean), scale, bias)
    return _affine_by_channel(widen(x), scale, shift), None, None


def batch_norm_by_own_statistics(
    op: Op,
    x: Array,
    weight: Array | None,
    bias: Array | None,
    training: bool,
    momentum: float,
    epsilon: float,
) -> Triple:
    y, mean, scale = _standardize(x, [0, *range(2, x.ndim)], epsilon)
    return _affine_by_channel(y, weight, bias), mean, scale


OPS: Table = {
    "_softmax": softmax,
    "_safe_softmax": lambda op, x, dim: safe_softmax(*along(op.promote(x), dim)),
    "_log_softmax": log_softmax,
    "native_layer_norm": layer_norm,
    "native_group_norm": group_norm,
    "_native_batch_norm_legit_no_training": batch_norm_by_running_statistics,
    "_native_batch_norm_legit.no_stats": batch_norm_by_own_statistics,
}
