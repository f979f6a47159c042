"""`interpolate` and `grid_sample`."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from hlo2cpp._aten.op import (
    Entry,
    Ints,
    Op,
    Table,
    cast,
    is_float,
    on_axis,
    require,
    require_fixed,
    widen,
)
from hlo2cpp._aten.sizes import arrays_for, is_at_most, larger, smaller

# Positions to read, each with its weight.
Taps = list[tuple[Any, Any]]

_BILINEAR, _NEAREST, _BICUBIC = range(3)
_ZEROS, _BORDER, _REFLECTION = range(3)


@dataclass(frozen=True)
class _Axis:
    """One axis of a resizing. Positions are computed in PyTorch's type, since they are floored."""

    axis: int
    inputs: int
    outputs: int
    factor: float | None
    align_corners: bool
    real: type

    @property
    def xp(self) -> Any:
        return arrays_for(self.inputs, self.outputs)

    def has_ratio(self, ratio: int) -> Any:
        return self.xp.equal(self.outputs, ratio * self.inputs)

    @property
    def step(self) -> Any:
        if self.align_corners:
            step = (self.inputs - 1) / larger(self.outputs - 1, 1) * smaller(self.outputs - 1, 1)
        else:
            step = 1 / self.factor if self.factor else self.inputs / self.outputs
        return self.xp.asarray(step, self.real)[()]

    def positions(self, offset: float) -> Any:
        return self.step * (self.xp.arange(self.outputs, dtype=self.real) + offset)

    def centres(self) -> Any:
        return self.positions(0) if self.align_corners else self.positions(0.5) - 0.5


def _axes(op: Op, x: Array, factors: Sequence[Any], align_corners: bool) -> Iterator[_Axis]:
    """From the last, as PyTorch goes. The factors come one by one, or as an optional list."""
    if len(factors) == 1 and not isinstance(factors[0], float):
        factors = factors[0] or [None] * (x.ndim - 2)
    real = np.float64 if x.dtype == np.float64 else np.float32
    for axis in reversed(range(2, x.ndim)):
        yield _Axis(axis, x.shape[axis], op.shape[axis], factors[axis - 2], align_corners, real)


def _take(x: Array, positions: Any, axis: int) -> Array:
    """Clamps the positions. If they only repeat each element, the result is a broadcast."""
    size = x.shape[axis]
    xp = arrays_for(size) if isinstance(positions, np.ndarray) else jnp
    positions = xp.clip(positions, 0, size - 1).astype(np.int32)
    if xp is np and np.array_equal(positions, np.arange(size).repeat(len(positions) // size)):
        return jnp.repeat(x, len(positions) // size, axis)
    return x.at[(slice(None),) * axis + (positions,)].get(mode="promise_in_bounds")


def _has_shortcuts(op: Op, xp: Any) -> Any:
    """Whether PyTorch takes the kernel that ignores the factor if a size stays or doubles."""
    x, rank = op.operands[0], len(op.shape)
    channels, stride = op.sizes([x.shape[1], x.stride(1)])
    if rank > 3 and stride == 1 and not is_at_most(channels, 3):
        return True
    return rank == 4 and xp.less_equal(sum(op.shape[2:]), 128)


def _nearest(offset: float) -> Entry:
    def entry(op: Op, x: Array, size: Ints | None, *factors: Any) -> Array:
        for axis in _axes(op, x, factors, align_corners=False):
            # Only at these factors does rounding never move a position, whatever the size.
            exact = [k for k in (1, 2, 4, 8) if axis.outputs == k * axis.inputs]
            if exact and axis.factor in (None, exact[0]):
                x = jnp.repeat(x, exact[0], axis.axis)
                continue
            positions = axis.positions(offset)
            if offset == 0 and axis.factor:
                xp = arrays_for(axis.inputs, *op.shape[2:])
                is_short = (axis.has_ratio(1) | axis.has_ratio(2)) & _has_shortcuts(op, xp)
                positions = xp.where(is_short, replace(axis, factor=None).positions(0), positions)
            x = _take(x, positions // 1, axis.axis)
        return x

    return entry


def _resample(x: Array, axes: Iterable[_Axis], taps_of: Callable[[_Axis], Taps]) -> Array:
    require(is_float(x), "interpolating integers")
    x = widen(x)
    for axis in axes:
        terms = [
            _take(x, at, axis.axis) * on_axis(cast(weight, x.dtype), axis.axis, x.ndim)
            for at, weight in taps_of(axis)
        ]
        x = functools.reduce(operator.add, terms)
    return x


def _interpolation(taps_of: Callable[[_Axis], Taps]) -> Entry:
    return lambda op, x, size, align_corners, *factors: _resample(
        x, _axes(op, x, factors, align_corners), taps_of
    )


def _linear_taps(position: Any) -> Taps:
    below = position // 1
    return [(below, 1 - (position - below)), (below + 1, position - below)]


def _cubic_taps(position: Any, xp: Any = np) -> Taps:
    below = position // 1
    return [(below + i, _cubic(abs(position - below - i), -0.75, xp)) for i in range(-1, 3)]


def _cubic(distance: Any, a: float, xp: Any = np) -> Any:
    """Keys' kernel."""
    near = ((a + 2) * distance - (a + 3)) * distance * distance + 1
    far = (((distance - 5) * distance + 8) * distance - 4) * a
    return xp.where(distance <= 1, near, xp.where(distance < 2, far, 0))


def _linear(axis: _Axis) -> Taps:
    xp = axis.xp
    if axis.inputs == axis.outputs:
        return [(xp.arange(axis.inputs), np.ones(1))]
    unmoved = xp.arange(axis.outputs, dtype=axis.real)
    return _linear_taps(xp.where(axis.has_ratio(1), unmoved, xp.maximum(axis.centres(), 0)))


def _antialiased(radius: int, kernel: Callable[[np.ndarray], np.ndarray]) -> Entry:
    """When shrinking, the kernel widens to cover all the inputs that an output stands for."""

    def taps_of(axis: _Axis) -> Taps:
        if axis.inputs == axis.outputs:
            return [(axis.xp.arange(axis.inputs), np.ones(1))]
        require_fixed([axis.inputs, axis.outputs], "the size of an antialiased axis")
        stretch, centres = max(axis.step, 1), axis.positions(0.5)
        first = np.maximum(np.trunc(centres - radius * stretch + 0.5), 0)
        end = np.minimum(np.trunc(centres + radius * stretch + 0.5), axis.inputs)
        at = first + np.arange((end - first).max())[:, None]
        weights = np.where(at < end, kernel(abs(at - centres + 0.5) / stretch), 0)
        total = weights.sum(0)
        return list(zip(np.minimum(at, end - 1), weights / np.where(total, total, 1), strict=True))

    return _interpolation(taps_of)


def _overlaps(axis: _Axis) -> Taps:
    """Each input counts for as much of it as the output covers."""
    starts, ends = axis.positions(0), np.minimum(axis.positions(1), axis.inputs)
    at = np.floor(starts) + np.arange(np.ceil(axis.step) + 1)[:, None]
    shares = np.maximum(np.minimum(at + 1, ends) - np.maximum(at, starts), 0)
    return list(zip(at, shares / (ends - starts), strict=True))


def _two_overlaps(axis: _Axis) -> Taps:
    first = np.floor(axis.positions(0))
    beyond = np.maximum(np.arange(axis.outputs) + 1 - (first + 1) / axis.step, 0) % 1
    return [(first, 1 - beyond), (first + 1, beyond)]


def inter_area(op: Op, x: Array, size: Ints | None, *factors: Any) -> Array:
    """OpenCV's rule, which reads only two inputs on each axis if any axis grows."""
    require_fixed([*x.shape[2:], *op.shape[2:]], "the size of the image")
    axes = [replace(axis, real=np.float64) for axis in _axes(op, x, factors, align_corners=False)]
    return _resample(x, axes, _overlaps if all(a.step >= 1 for a in axes) else _two_overlaps)


def _bounded(position: Array, size: int, padding: int, align_corners: bool) -> Array:
    if padding == _REFLECTION:
        low, span = (0, larger(size - 1, 1)) if align_corners else (-0.5, size)
        position = low + span - abs(abs(position - low) % (2 * span) - span)
    return position if padding == _ZEROS else jnp.clip(position, 0, size - 1)


def _grid_taps(unit: Array, size: int, mode: int, padding: int, align_corners: bool) -> Taps:
    position = (unit + 1) * ((size - 1) / 2) if align_corners else (unit + 1) * (size / 2) - 0.5
    if mode == _BICUBIC:
        taps = _cubic_taps(position, jnp)
        return [(_bounded(at, size, padding, align_corners), weight) for at, weight in taps]
    position = _bounded(position, size, padding, align_corners)
    return [(jnp.rint(position), 1)] if mode == _NEAREST else _linear_taps(position)


def grid_sample(op: Op, x: Array, grid: Array, *options: Any) -> Array:
    x, grid = widen(x), widen(grid)
    # The grid's coordinates start with the last axis.
    taps = [_grid_taps(grid[..., -1 - i], size, *options) for i, size in enumerate(x.shape[2:])]
    batch, terms = on_axis(jnp.arange(x.shape[0], dtype=np.int32), 0, grid.ndim - 1), []
    for corner in itertools.product(*taps):
        at = x.at[batch, :, *(cast(position, np.int32) for position, _ in corner)]
        weight = functools.reduce(operator.mul, (weight for _, weight in corner))
        values = at.get(mode="fill", fill_value=0, wrap_negative_indices=False)
        terms.append(values * jnp.expand_dims(weight, -1))
    return jnp.moveaxis(functools.reduce(operator.add, terms), -1, 1)


OPS: Table = {
    "upsample_nearest1d upsample_nearest2d upsample_nearest3d": _nearest(0),
    "_upsample_nearest_exact1d _upsample_nearest_exact2d _upsample_nearest_exact3d": _nearest(0.5),
    "upsample_linear1d upsample_bilinear2d upsample_trilinear3d": _interpolation(_linear),
    "upsample_bicubic2d": _interpolation(lambda axis: _cubic_taps(axis.centres(), axis.xp)),
    "_upsample_bilinear2d_aa": _antialiased(1, lambda d: np.maximum(1 - d, 0)),
    "_upsample_bicubic2d_aa": _antialiased(2, lambda d: _cubic(d, -0.5)),
    "_upsample_lanczos2d_aa": _antialiased(3, lambda d: np.sinc(d) * np.sinc(d / 3) * (d < 3)),
    "_upsample_inter_area2d": inter_area,
    "grid_sampler grid_sampler_2d grid_sampler_3d": grid_sample,
}
