"""Times a call from Python that does next to nothing, beside `jax.jit`."""

import time
from collections.abc import Callable
from typing import Any

import hlo2cpp
import jax
import numpy as np

from benchmarks import report
from benchmarks.harness import best_of

ROUNDS, CALLS = 30, 200


def step(state: Any) -> Any:
    return jax.tree.map(lambda x: x + 1, state)


def seconds(function: Callable[[Any], Any], state: Any) -> float:
    """JAX is waited for only once, which favours it."""
    start = time.perf_counter()
    for _ in range(CALLS):
        result = function(state)
    jax.block_until_ready(result)
    return (time.perf_counter() - start) / CALLS


def row(count: int) -> list[str]:
    arrays = {f"x{i}": np.zeros(3, np.float32) for i in range(count)}
    state = arrays if count > 1 else arrays["x0"]
    contenders = [
        (function, given)
        for given in (state, jax.device_put(state))
        for function in (hlo2cpp.compile(step, state), jax.jit(step))
    ]
    best = best_of(ROUNDS, contenders, lambda each: seconds(*each))
    return [str(count), *(f"{1e6 * least:.1f}" for least in best)]


def main() -> None:
    headings = ["Arrays in, and out"] + [
        f"{who}, on {whose} arrays"
        for whose in ("NumPy's", "JAX's")
        for who in ("hlo2cpp", "`jax.jit`")
    ]
    rows = [row(count) for count in (1, 90)]
    setting = report.setting(f"JAX {jax.__version__}")
    report.publish("python_calls", setting, report.table(headings, rows))


if __name__ == "__main__":
    main()
