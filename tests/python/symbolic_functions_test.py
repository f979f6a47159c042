"""One build of a shape-polymorphic export agrees with JAX at several sizes."""

from typing import Any

import hlo2cpp
import jax
import numpy as np
import pytest
from symbolic_functions import GROUPS

BOUNDS = {"n": 37, "m": 9}
# Each pair costs a compilation by XLA. 19 is more than one vector, and no whole number of them.
SIZES = [(1, 1), (19, 9)]


def arguments(n: int, m: int) -> list[Any]:
    random = np.random.default_rng([n, m])
    return [random.standard_normal((rows, 4), np.float32) for rows in (n, m)]


def matches(got: Any, wanted: Any) -> bool:
    if got.shape != wanted.shape or got.dtype != wanted.dtype:
        return False
    if not np.issubdtype(wanted.dtype, np.inexact):
        return bool(np.array_equal(got, wanted))
    scale = np.abs(wanted).max(initial=1)
    return bool(np.allclose(got, wanted, rtol=1e-4, atol=1e-5 * scale))


@pytest.mark.parametrize("group", GROUPS)
def test_a_library_serves_every_size(group: str) -> None:
    def every_function(x: Any, y: Any) -> dict[str, list[Any]]:
        return {name: jax.tree.leaves(each(x, y)) for name, each in GROUPS[group].items()}

    n, m = jax.export.symbolic_shape("n, m")
    shapes = [jax.ShapeDtypeStruct((rows, 4), np.float32) for rows in (n, m)]
    exported = jax.export.export(jax.jit(every_function), platforms=["cpu"])(*shapes)
    model = hlo2cpp.compile(exported, bounds=BOUNDS)

    reference = jax.jit(every_function, compiler_options={"xla_backend_optimization_level": 0})
    wrong = []
    for sizes in SIZES:
        got = model(*arguments(*sizes))
        for name, wanted in reference(*arguments(*sizes)).items():
            if not all(matches(*pair) for pair in zip(got[name], wanted, strict=True)):
                wrong.append((name, sizes))
    assert not wrong
