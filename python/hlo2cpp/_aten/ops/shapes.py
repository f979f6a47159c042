"""Ops that copy, convert, reshape, cut, join or pad."""

import itertools
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Entry, Ints, Op, Table, along, axes, cast, identity, plain, where
from hlo2cpp._aten.sizes import (
    Size,
    arrays_for,
    cut,
    is_at_most,
    is_fixed,
    is_size,
    larger,
    reshape,
    smaller,
)

# `x[1:]` ends at the greatest integer, which is too great to compute with.
_PAST_ANY_END = 2**62


def reinterpret(op: Op, x: Array, dtype: Any) -> Array:
    return x.view(op.dtype)


def item(op: Op, x: Array) -> Array:
    """Python's numbers have 64 bits."""
    kind = "f" if jnp.issubdtype(x.dtype, jnp.floating) else x.dtype.kind
    return cast(x.reshape(()), {"b": bool, "f": np.float64, "c": np.complex128}.get(kind, np.int64))


def permute(op: Op, x: Array, dims: Ints) -> Array:
    return lax.transpose(x, [dim % x.ndim for dim in dims])


def _edge(position: Size | None, size: Size, default: Size) -> Size:
    """Where a slice starts or ends, as in Python."""
    if position is None or (is_fixed(position) and position >= _PAST_ANY_END):
        return default if position is None else size
    if is_at_most(0, position):
        return smaller(position, size)
    is_negative = smaller(larger(-position, 0), 1)  # As 1 or 0, since JAX may not know which.
    return smaller(larger(position + size * is_negative, 0), size)


def slice_(op: Op, x: Array, dim: int, start: int | None, end: int | None, step: int) -> Array:
    axis, size = dim % x.ndim, x.shape[dim]
    start, end = _edge(start, size, 0), _edge(end, size, size)
    return cut(x, axis, start, start + op.shape[axis] if step == 1 else larger(start, end), step)


def select(op: Op, x: Array, dim: int, index: int | Array) -> Array:
    if is_size(index):
        start = index + x.shape[dim] if is_at_most(index, -1) else index
        if is_at_most(0, start) or is_fixed(index):
            return cut(x, dim % x.ndim, start, start + 1)
    return jnp.take(x, index, dim)


def split(op: Op, x: Array, sizes: Ints, dim: int) -> list[Array]:
    edges = itertools.pairwise([0, *itertools.accumulate(sizes)])
    return [cut(x, dim % x.ndim, start, end) for start, end in edges]


def concatenate(op: Op, parts: Sequence[Array], dim: int) -> Array:
    # An empty vector may be joined to an array of any rank.
    return lax.concatenate([cast(x, op.dtype) for x in parts if x.size], dim % len(op.shape))


def slice_scatter(
    op: Op, x: Array, part: Array, dim: int, start: int | None, end: int | None, step: int
) -> Array:
    axis, part = dim % x.ndim, cast(part, x.dtype)
    start = _edge(start, x.shape[axis], 0)
    if part.size == 0:
        return x
    if step == 1 and is_at_most(part.shape[axis], x.shape[axis]):
        return lax.dynamic_update_slice_in_dim(x, part, start, axis)
    padding = [(0, 0, 0)] * x.ndim
    padding[axis] = (start, x.shape[axis] - start - (part.shape[axis] - 1) * step - 1, step - 1)
    is_written = lax.pad(jnp.ones(part.shape, bool), False, padding)
    return where(is_written, lax.pad(part, cast(0, x.dtype), padding), x)


def select_scatter(op: Op, x: Array, part: Array, dim: int, index: int | Array) -> Array:
    return x.at[(slice(None),) * (dim % x.ndim) + (index,)].set(cast(part, x.dtype))


def diagonal(op: Op, x: Array, offset: int, first: int, second: int) -> Array:
    if is_fixed(x.shape[first], x.shape[second]):
        return jnp.diagonal(x, offset, first, second)
    steps = jnp.arange(op.shape[-1])
    matrices = jnp.moveaxis(x, (first, second), (-2, -1))
    at = matrices.at[..., steps + max(-offset, 0), steps + max(offset, 0)]
    return at.get(mode="promise_in_bounds")


def diagonal_scatter(op: Op, x: Array, part: Array, offset: int, first: int, second: int) -> Array:
    steps = arrays_for(part.shape[-1]).arange(part.shape[-1])
    matrices = jnp.moveaxis(x, (first, second), (-2, -1))
    at = matrices.at[..., steps + max(-offset, 0), steps + max(offset, 0)]
    return jnp.moveaxis(at.set(cast(part, x.dtype)), (-2, -1), (first, second))


def windows(x: Array, axis: int, size: int, step: int) -> Array:
    """Each window along `axis`, with its elements on a new last axis."""
    count = (x.shape[axis] - size) // step + 1
    starts = step * lax.iota(np.int32, count)[:, None]
    rows = lax.gather(
        x,
        starts,
        lax.GatherDimensionNumbers(tuple(i for i in range(x.ndim + 1) if i != axis), (), (axis,)),
        (*x.shape[:axis], size, *x.shape[axis + 1 :]),
        mode="promise_in_bounds",
    )
    return jnp.moveaxis(rows, axis + 1, -1)


def roll(op: Op, x: Array, shifts: Ints, dims: Ints) -> Array:
    rolled = x if dims else x.ravel()
    for shift, dim in zip(shifts, dims or [0], strict=True):
        rolled, axis = along(rolled, dim)
        size = rolled.shape[axis]
        first = -shift % size
        rolled = lax.concatenate(
            [cut(rolled, axis, first, size), cut(rolled, axis, 0, first)], axis
        )
    return rolled.reshape(x.shape)


def _widths(x: Array, padding: Ints) -> list[tuple[int, int]]:
    """PyTorch lists the two sides of the last axis first."""
    pairs = list(zip(padding[::2], padding[1::2], strict=True))
    return [(0, 0)] * (x.ndim - len(pairs)) + pairs[::-1]


def pad_constant(op: Op, x: Array, padding: Ints, value: Any) -> Array:
    return lax.pad(x, cast(value, x.dtype), [(*pair, 0) for pair in _widths(x, padding)])


def _read_beyond_edges(op: Op, x: Array, lows: Ints, mode: str) -> Array:
    for axis, (low, size, count) in enumerate(zip(lows, x.shape, op.shape, strict=True)):
        if (low, size) != (0, count):
            at, last = jnp.arange(count) - low, size - 1
            x = jnp.take(
                x, last - abs(last - abs(at)) if mode == "reflect" else at, axis, mode="clip"
            )
    return x


def _pad_from_edges(mode: str) -> Entry:
    def entry(op: Op, x: Array, padding: Ints) -> Array:
        if not is_fixed(*padding):
            return _read_beyond_edges(op, x, [low for low, _ in _widths(x, padding)], mode)
        widths = np.array(_widths(x, padding))
        padded = jnp.pad(x, np.maximum(widths, 0), mode)
        return pad_constant(op, padded, [min(width, 0) for width in padding], 0)

    return entry


OPS: Table = {
    "alias alias_copy clone detach detach_copy lift_fresh_copy _to_copy": identity,
    "prims.convert_element_type prims.copy_strided": identity,
    "copy": lambda op, x, source: jnp.broadcast_to(source, op.shape),
    "_local_scalar_dense": item,
    "view.dtype view_copy.dtype": reinterpret,
    "view_as_real view_as_real_copy": plain(lambda z: jnp.stack([z.real, z.imag], -1)),
    "view_as_complex view_as_complex_copy": plain(lambda x: lax.complex(x[..., 0], x[..., 1])),
    "view view_copy _unsafe_view": lambda op, x, shape: reshape(x, op.shape),
    "squeeze squeeze_copy unsqueeze unsqueeze_copy": identity,
    "expand expand_copy": lambda op, x, shape, *, implicit: jnp.broadcast_to(x, op.shape),
    "repeat": plain(jnp.tile),
    "permute permute_copy": permute,
    "flip": lambda op, x, dims: lax.rev(x, axes(x, dims)) if dims else x,
    "roll": roll,
    "slice slice_copy": slice_,
    "select select_copy": select,
    "split_with_sizes split_with_sizes_copy": split,
    "unbind unbind_copy": plain(lambda x, dim: jnp.unstack(x, axis=dim)),
    "diagonal diagonal_copy": diagonal,
    "unfold unfold_copy": lambda op, x, dim, size, step: windows(*along(x, dim), size, step),
    "cat": concatenate,
    "slice_scatter": slice_scatter,
    "select_scatter": select_scatter,
    "diagonal_scatter": diagonal_scatter,
    "constant_pad_nd": pad_constant,
    "reflection_pad1d reflection_pad2d reflection_pad3d": _pad_from_edges("reflect"),
    "replication_pad1d replication_pad2d replication_pad3d": _pad_from_edges("edge"),
}
