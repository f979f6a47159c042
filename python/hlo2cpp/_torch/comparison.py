"""Decides whether two arrays differ by more than rounding."""

from collections.abc import Sequence
from typing import Any

import ml_dtypes
import numpy as np


def is_float(array: np.ndarray) -> bool:
    return array.dtype.kind == "c" or "float" in array.dtype.name


def tolerance(dtype: np.dtype) -> float:
    """Three fifths of the digits: 7e-5 for f32, under the 5e-4 between the two kinds of GELU."""
    return float(ml_dtypes.finfo(dtype).eps) ** 0.6


def typical(array: np.ndarray) -> float:
    """The median magnitude, but for zeros and the huge values that stand for a mask."""
    sizes = np.abs(_widen(array))
    sizes = sizes[(sizes > 0) & (sizes < float(ml_dtypes.finfo(array.dtype).max) ** 0.9)]
    return float(np.median(sizes)) if sizes.size else 0.0


def distances(got: np.ndarray, want: np.ndarray) -> np.ndarray:
    """For each element. It is infinite where only one is finite, and 0 between two NaNs."""
    if not is_float(want):
        return (got != want).astype(np.float64)
    got, want = _widen(got), _widen(want)
    with np.errstate(all="ignore"):
        apart = np.nan_to_num(np.abs(got - want), nan=np.inf, posinf=np.inf)
    return np.where((got == want) | (np.isnan(got) & np.isnan(want)), 0, apart)


def mismatches(
    got: np.ndarray, want: np.ndarray, *, relative: float | None = None, slack: Any = 0
) -> np.ndarray:
    """Where they differ. Sums cancel, so a small element may err as much as a typical one."""
    apart = distances(got, want)
    if not is_float(want) or not apart.any():
        return apart > slack
    sizes = np.nan_to_num(np.abs(_widen(want)), posinf=0) + typical(want)
    subnormal = float(ml_dtypes.finfo(want.dtype).smallest_normal)
    return apart > sizes * (relative or tolerance(want.dtype)) + subnormal + slack


def noise(exact: np.ndarray, noisy: Sequence[np.ndarray]) -> np.ndarray:
    """How far each element may stray, given a few other roundings of the array."""
    spread = np.max([distances(other, exact) for other in [exact, *noisy]], axis=0)
    # A few runs say little of any one element, so the least steady sets the limit for all.
    return np.maximum(spread, 4 * np.max(spread, initial=0, where=np.isfinite(spread)))


def describe(got: np.ndarray, want: np.ndarray, where: np.ndarray) -> str:
    worst = np.unravel_index(np.argmax(np.where(where, distances(got, want), -1)), want.shape)
    place = f" at {list(map(int, worst))}" if want.ndim else ""
    return f"{got[worst]!s} for PyTorch's {want[worst]!s}{place}"


def _widen(array: np.ndarray) -> np.ndarray:
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)
