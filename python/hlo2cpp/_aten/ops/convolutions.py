"""Convolutions, and the ops that lay their windows out as columns."""

import math

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Ints, Op, Table, math_dtype, on_axis, per_axis, widen


def convolution(
    op: Op,
    x: Array,
    weight: Array,
    bias: Array | None,
    stride: Ints,
    padding: Ints,
    dilation: Ints,
    transposed: bool,
    output_padding: Ints,
    groups: int,
) -> Array:
    rank = weight.ndim - 2
    stride, padding, dilation, output_padding = (
        per_axis(option, rank) for option in (stride, padding, dilation, output_padding)
    )
    low = high = np.array(padding)
    if transposed:  # An ordinary one, on an input that is spread out by the stride.
        low = np.multiply(dilation, np.array(weight.shape[2:]) - 1) - padding
        high, weight = low + output_padding, _transposed(weight, groups)
    y = lax.conv_general_dilated(
        x,
        weight,
        window_strides=[1] * rank if transposed else stride,
        padding=list(zip(low.tolist(), high.tolist(), strict=True)),
        lhs_dilation=stride if transposed else None,
        rhs_dilation=dilation,
        feature_group_count=groups,
        preferred_element_type=math_dtype(op.dtype),
    )
    return y if bias is None else y + on_axis(widen(bias), 1, y.ndim)


def _transposed(weight: Array, groups: int) -> Array:
    """Swaps the inputs and outputs of each group, and reverses the window."""
    grouped = weight.reshape(groups, -1, *weight.shape[1:]).swapaxes(1, 2)
    return lax.rev(grouped.reshape(-1, *grouped.shape[2:]), range(2, weight.ndim))


def _taps(image: Ints, kernel: Ints, dilation: Ints, padding: Ints, stride: Ints) -> list[Array]:
    """The row and the column of each tap, as [kernel row, kernel column, row, column]."""
    options = (per_axis(option, 2) for option in (kernel, dilation, padding, stride))
    taps = []
    for axis, (size, k, d, p, s) in enumerate(zip(image, *options, strict=True)):
        count = (size + 2 * p - d * (k - 1) - 1) // s + 1
        starts = on_axis(s * lax.iota(np.int32, count) - p, axis + 2, 4)
        taps.append(starts + on_axis(d * lax.iota(np.int32, k), axis, 4))
    return taps


def image_to_columns(op: Op, x: Array, *window: Ints) -> Array:
    at = x.at[..., *_taps(x.shape[-2:], *window)]
    return at.get(mode="fill", fill_value=0, wrap_negative_indices=False).reshape(op.shape)


def columns_to_image(op: Op, columns: Array, image: Ints, *window: Ints) -> Array:
    rows, across = _taps(op.shape[-2:], *window)
    taps = jnp.broadcast_shapes(rows.shape, across.shape)
    at = jnp.zeros((math.prod(op.shape[:-2]), *op.shape[-2:]), op.dtype).at[:, rows, across]
    return at.add(columns.reshape(-1, *taps), mode="drop", wrap_negative_indices=False).reshape(
        op.shape
    )


OPS: Table = {
    "convolution": convolution,
    # The further arguments choose among cuDNN's algorithms.
    "_convolution.default": lambda op, *arguments: convolution(op, *arguments[:9]),
    "im2col": image_to_columns,
    "col2im": columns_to_image,
}
