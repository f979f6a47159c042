"""The arguments of the function in export.py, and its results as NumPy computes them."""

from typing import Any

import ml_dtypes
import numpy as np

ROWS, DEPTH, WIDTH, GROUP, JOINTS = 46, 160, 200, 32, 7


def _matrices(seed: int) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    groups = WIDTH, DEPTH // GROUP
    return {
        "bf16": random.normal(0, 0.03, (WIDTH, DEPTH)).astype(ml_dtypes.bfloat16),
        "int4": random.integers(-8, 8, (*groups, GROUP)).astype(ml_dtypes.int4),
        "int4_scales": random.uniform(2e-3, 8e-3, (*groups, 1)).astype(np.float32),
        "int8": random.integers(-128, 128, (WIDTH, DEPTH), np.int8),
        "int8_scales": random.uniform(1e-4, 5e-4, WIDTH).astype(np.float32),
    }


def arguments(rows: int, call: int = 0) -> dict[str, Any]:
    """The weights and `total` are the same for every call."""
    random = np.random.default_rng([rows, call])
    return {
        "bound": _matrices(1),
        "fixed": _matrices(2),
        "total": np.linspace(-1, 1, WIDTH, dtype=np.float32),
        "x": random.normal(size=(rows, DEPTH)).astype(np.float32),
        "q": random.normal(size=JOINTS).astype(np.float32),
    }


def _sum_of(matrices: dict[str, Any]) -> Any:
    wide = {name: array.astype(np.float64) for name, array in matrices.items()}
    nibbles = (wide["int4"] * wide["int4_scales"]).reshape(WIDTH, DEPTH)
    return wide["int8"] * wide["int8_scales"][:, None] + nibbles + wide["bf16"]


def results(bound: Any, fixed: Any, total: Any, x: Any, q: Any) -> dict[str, Any]:
    y = np.tanh(x @ (_sum_of(bound) + _sum_of(fixed)).T + total)
    total = total / 2 + y.mean(0)
    slopes = total[:JOINTS] * np.cos(q * total[:JOINTS])
    return {"jacobian": np.diff(np.diag(slopes), axis=0), "total": total, "y": y}
