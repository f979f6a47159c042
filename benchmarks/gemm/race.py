"""Checks and times every contender on one target. The environment must already be the target's."""

import ctypes
import math
from pathlib import Path

import numpy as np

from benchmarks.gemm import contenders
from benchmarks.gemm.suite import ONEDNN, OPENBLAS, OURS, PRODUCTS, XLA, Product, Results, Target
from benchmarks.harness import aligned, least_seconds
from benchmarks.report import processor


class Heat:
    """One product's operands, and the best time of each contender on them."""

    def __init__(self, product: Product, field: dict[str, contenders.Contender]) -> None:
        dtype = np.dtype(np.float32 if product.element == "f32" else np.float64)
        self.product = product
        self._a, self._b, self._c = (
            aligned((rows, product.side), dtype)
            for rows in (product.rows, product.side, product.rows)
        )
        random = np.random.default_rng(0)
        random.random(dtype=dtype, out=self._a)
        random.random(dtype=dtype, out=self._b)
        self._calls = [
            (name, call)
            for name, contender in field.items()
            for call in contender.calls(product, self._a, self._b, self._c)
        ]
        self.seconds = {name: math.inf for name, _ in self._calls}

    def check(self) -> None:
        """Compares the sum of each row, and of each column, with what it must be."""
        a = self._a.astype(np.float64)
        b = (self._b.T if self.product.transposed else self._b).astype(np.float64)
        sums = a.sum(axis=0) @ b, a @ b.sum(axis=1)
        tolerance = 100 * np.finfo(self._c.dtype).eps
        for name, call in self._calls:
            self._c.fill(np.nan)
            c = np.asarray(call(), np.float64)
            if not all(np.allclose(c.sum(axis), sums[axis], tolerance, 0) for axis in (0, 1)):
                raise SystemExit(f"error: {name} is wrong on {self.product.label}")

    def run_round(self) -> None:
        for name, call in self._calls:
            self.seconds[name] = min(self.seconds[name], least_seconds(call))


def race(target: Target, folder: Path, rounds: int) -> Results:
    peak = ctypes.CDLL(str(folder / "peak.so"))
    peak.TargetName.restype, peak.RunAtPeak.restype = ctypes.c_char_p, ctypes.c_size_t
    compiler = (folder / "compiler.txt").read_text()
    field: dict[str, contenders.Contender] = {
        OURS: contenders.Generated(folder, f"for {peak.TargetName().decode()}, by {compiler}"),
        OPENBLAS: contenders.OpenBlas(),
        ONEDNN: contenders.OneDnn(),
    }
    if target.has_xla:
        field[XLA] = contenders.Xla()

    heats = [Heat(product, field) for product in PRODUCTS]
    for heat in heats:
        heat.check()
    # A round visits everything, so that a busy spell cannot spoil all the times of any one.
    peak_seconds = math.inf
    for _ in range(rounds):
        for heat in heats:
            heat.run_round()
            peak_seconds = min(peak_seconds, least_seconds(peak.RunAtPeak))
    return Results(
        processor(),
        {name: contender.version for name, contender in field.items()},
        2 * peak.RunAtPeak() / peak_seconds / 1e9,
        {
            heat.product.name: {
                name: heat.product.flops / seconds / 1e9 for name, seconds in heat.seconds.items()
            }
            for heat in heats
        },
    )
