"""Pooling over the last one, two or three axes."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from hlo2cpp._aten.op import Entry, Ints, Op, Table, cast, lowest, on_axis, per_axis, where, widen
from hlo2cpp._aten.sizes import arrays_for, is_fixed, larger, respell


@dataclass(frozen=True)
class _Window:
    """How a window slides along one axis."""

    inputs: int
    outputs: int  # As PyTorch inferred, which settles `ceil_mode`.
    size: int
    stride: int
    padding: int
    dilation: int
    ceil_mode: bool = False

    @property
    def overhang(self) -> int:
        """Padding that lets the last window fit. At some sizes it may let in one more."""
        if not is_fixed(self.inputs):
            return self.padding + (self.stride - 1 if self.ceil_mode else 0)
        return max(int(self.taps().max()) + 1 - self.inputs, 0)

    def taps(self) -> Any:
        """The positions that each output reads, some of which may lie outside the input."""
        starts = self.stride * arrays_for(self.outputs).arange(self.outputs) - self.padding
        return starts[:, None] + self.dilation * np.arange(self.size)

    def count_within(self, margin: int) -> Any:
        if margin == self.padding and not self.ceil_mode:
            return np.array([self.size])
        taps = arrays_for(self.inputs).asarray(self.taps())
        return ((-margin <= taps) & (taps < self.inputs + margin)).sum(1)


def _windows(op: Op, x: Array, rank: int, size: Ints, stride: Ints, *rest: Any) -> list[_Window]:
    options = (per_axis(option, rank) for option in (size, stride or size, *rest))
    return [_Window(*row) for row in zip(x.shape[-rank:], op.shape[-rank:], *options, strict=True)]


def _slide(x: Array, initial: Any, combine: Callable[..., Array], windows: list[_Window]) -> Array:
    windows = [_Window(n, n, 1, 1, 0, 1) for n in x.shape[: -len(windows)]] + windows
    slid = lax.reduce_window(
        x,
        np.array(initial, x.dtype),
        combine,
        [w.size for w in windows],
        [w.stride for w in windows],
        [(w.padding, w.overhang) for w in windows],
        window_dilation=[w.dilation for w in windows],
    )
    return respell(slid, [w.outputs for w in windows])


def _average_pool(rank: int) -> Entry:
    def entry(
        op: Op,
        x: Array,
        size: Ints,
        stride: Ints,
        padding: Ints,
        ceil_mode: bool,
        count_padding: bool,
        divisor: int | None,
    ) -> Array:
        windows = _windows(op, x, rank, size, stride, padding, 1, ceil_mode)
        total = _slide(widen(x), 0, lax.add, windows)
        counts = [w.count_within(w.padding if count_padding else 0) for w in windows]
        return _divide(total, counts if divisor is None else [np.array([divisor])])

    return entry


def _divide(total: Array, counts: Sequence[Any]) -> Array:
    """Divides by the product of a count for each position on each of the last axes."""
    uniform = [c[:1] if isinstance(c, np.ndarray) and (c == c[0]).all() else c for c in counts]
    factors = [on_axis(cast(c, total.dtype), i, len(counts)) for i, c in enumerate(uniform)]
    return lax.div(total, jnp.broadcast_to(functools.reduce(jnp.multiply, factors), total.shape))


def _max_pool(rank: int) -> Entry:
    def entry(
        op: Op, x: Array, size: Ints, stride: Ints, padding: Ints, dilation: Ints, ceil_mode: bool
    ) -> Array | tuple[Array, Array]:
        windows = _windows(op, x, rank, size, stride, padding, dilation, ceil_mode)
        maxima = _slide(x, lowest(x.dtype), lax.max, windows)
        if len(op.results) == 1:
            return maxima
        return maxima, _maxima_of_taps(x, [w.taps() for w in windows])[1]

    return entry


def _maxima_of_taps(x: Array, taps: Sequence[Any]) -> tuple[Array, Array]:
    """The greatest element of each window, and its position in its plane.

    `taps` has an array of [..., output, tap] for each axis. The first of equal elements wins, but
    the last NaN.
    """
    rank, position, is_inside = len(taps), 0, True
    for axis, (tap, size) in enumerate(zip(taps, x.shape[-rank:], strict=True)):
        others = [i - 2 * rank for i in range(2 * rank) if i % rank != axis]
        tap = jnp.expand_dims(tap, others)
        position, is_inside = position * size + tap, is_inside & (tap >= 0) & (tap < size)
    planes = x.reshape(*x.shape[:-rank], *[1] * (2 * rank - 1), -1)
    position = jnp.expand_dims(position, range(planes.ndim - jnp.ndim(position)))
    values = where(is_inside, jnp.take_along_axis(planes, position, -1), lowest(x.dtype))
    over = tuple(range(-rank, 0))
    maxima = values.max(over, keepdims=True)
    first = where(is_inside & (values == maxima), position, planes.shape[-1]).min(over)
    last_nan = where(values != values, position, -1).max(over)
    return maxima, where(last_nan >= 0, last_nan, first)


def _adaptive_taps(inputs: int, outputs: int) -> Any:
    """Windows differ in length, so the short ones end with a tap outside the input."""
    xp = arrays_for(inputs, outputs)
    edges = xp.arange(outputs + 1) * inputs
    starts, ends = edges[:-1] // outputs, -(-edges[1:] // outputs)
    longest = (ends - starts).max() if xp is np else (inputs + 2 * outputs - 2) // outputs
    taps = starts[:, None] + xp.arange(longest)
    return xp.where(taps < ends[:, None], taps, inputs)


def adaptive_average_pool(op: Op, x: Array, sizes: Ints) -> Array:
    total, counts = widen(x), []
    for axis, outputs in enumerate(sizes, x.ndim - len(sizes)):
        inputs = x.shape[axis]
        taps = _adaptive_taps(inputs, outputs)
        if taps.size == inputs:
            windows = total.reshape(*total.shape[:axis], *taps.shape, *total.shape[axis + 1 :])
        else:
            windows = jnp.take(total, taps, axis, fill_value=0)
        total = windows.sum(axis + 1)
        counts.append((taps < inputs).sum(1))
    return _divide(total, counts)


def adaptive_max_pool(op: Op, x: Array, sizes: Ints) -> tuple[Array, Array]:
    return _maxima_of_taps(x, list(map(_adaptive_taps, x.shape[-len(sizes) :], sizes)))


def fractional_max_pool(
    op: Op, x: Array, kernel: Ints, sizes: Ints, samples: Array
) -> tuple[Array, Array]:
    rank, taps = len(sizes), []
    samples = samples[..., ::-1] if rank == 2 else samples  # There, the width's comes first.
    samples = samples.reshape(*x.shape[:-rank], 1, rank)
    for axis, (inputs, outputs, size) in enumerate(
        zip(x.shape[-rank:], sizes, kernel, strict=True)
    ):
        u, i = samples[..., axis], lax.iota(samples.dtype, outputs)
        step = cast((inputs - size) / larger(outputs - 1, 1), samples.dtype)
        starts = cast((i + u) * step, np.int64) - cast(u * step, np.int64)
        taps.append(where(i == outputs - 1, inputs - size, starts)[..., None] + np.arange(size))
    return _maxima_of_taps(x, taps)


OPS: Table = {
    "avg_pool2d": _average_pool(2),
    "avg_pool3d": _average_pool(3),
    "max_pool2d max_pool2d_with_indices": _max_pool(2),
    "max_pool3d max_pool3d_with_indices": _max_pool(3),
    "_adaptive_avg_pool2d _adaptive_avg_pool3d": adaptive_average_pool,
    "adaptive_max_pool2d adaptive_max_pool3d": adaptive_max_pool,
    "fractional_max_pool2d fractional_max_pool3d": fractional_max_pool,
}
