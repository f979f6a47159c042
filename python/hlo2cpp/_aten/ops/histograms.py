"""Histograms. A bin includes its lower edge, and the last its upper edge too."""

import math
from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array

from hlo2cpp._aten.op import Ints, Op, Table, cast, on_axis, where, widen
from hlo2cpp._aten.ops.factories import linspace
from hlo2cpp._aten.ops.sorting import bisect

Limits = Sequence[float] | None


def _limits(x: Array, given: Limits, margin: float) -> tuple[Array, Array]:
    """Those of the data by default. If they are equal, each moves out by `margin`."""
    low, high = given or ((x.min(), x.max()) if x.size else (0, 1))
    spread = where(low == high, margin, 0.0)
    return cast(low - spread, x.dtype), cast(high + spread, x.dtype)


def counts(op: Op, x: Array, bins: int, low: Any, high: Any) -> Array:
    x = widen(x).ravel()
    low, high = _limits(x, None if low == high else (low, high), margin=1)
    bin_of = jnp.minimum(cast((x - low) * bins / (high - low), np.int64), bins - 1)
    return jnp.zeros(bins, np.int64).at[bin_of].add(cast((low <= x) & (x <= high), np.int64))


def even_edges(
    op: Op, points: Array, bins: Ints, *, range: Limits, weight: Array | None, density: bool
) -> list[Array]:
    limits = [
        _limits(points[..., i], range and range[2 * i :][:2], 0.5) for i, _ in enumerate(bins)
    ]
    edges = [linspace(op, *ends, count + 1) for ends, count in zip(limits, bins, strict=True)]
    return [cast(own, op.dtype) for own in edges]


def between_edges(
    op: Op, points: Array, edges: Sequence[Array], *, weight: Array | None, density: bool
) -> Array:
    bins = []
    for i, own in enumerate(edges):
        x = points[..., i]
        bin_of = jnp.minimum(bisect(own, x, right=True), own.size - 1) - 1
        bins.append(where((own[0] <= x) & (x <= own[-1]), bin_of, -1))
    at = jnp.zeros([own.size - 1 for own in edges], np.float64).at[*bins]
    weights = 1 if weight is None else weight.reshape(points.shape[:-1])
    totals = at.add(weights, mode="drop", wrap_negative_indices=False)
    volumes = math.prod(on_axis(jnp.diff(own), i, len(edges)) for i, own in enumerate(edges))
    return totals / totals.sum() / volumes if density else totals


def in_even_bins(
    op: Op, points: Array, bins: Ints, *, range: Limits, weight: Array | None, density: bool
) -> Array:
    edges = even_edges(op, points, bins, range=range, weight=weight, density=density)
    return between_edges(op, points, edges, weight=weight, density=density)


def histogram(
    op: Op,
    x: Array,
    bins: int | Array,
    *,
    range: Limits = None,
    weight: Array | None,
    density: bool,
) -> tuple[Array, Array]:
    if isinstance(bins, int):
        (bins,) = even_edges(op, x[..., None], [bins], range=range, weight=weight, density=density)
    return between_edges(op, x[..., None], [bins], weight=weight, density=density), bins


OPS: Table = {
    "histc": counts,
    "histogram": histogram,
    "_histogramdd_bin_edges": even_edges,
    "_histogramdd_from_bin_cts": in_even_bins,
    "_histogramdd_from_bin_tensors": between_edges,
}
