"""A compiled function works its sizes out from the shapes of its arguments."""

from pathlib import Path
from typing import Any

import hlo2cpp
import numpy as np
import pytest

MODULE = """HloModule m, hlo2cpp_sizes={n, k}, hlo2cpp_size_assertions={k <= n}
ENTRY main {
  x = f32[n,2] parameter(0)
  y = f32[k,2] parameter(1)
  scale = f32[] parameter(2)
  both = concatenate(x, y), dimensions={0}
  scales = f32[n + k,2] broadcast(scale), dimensions={}
  scaled = multiply(both, scales)
  rest = slice(x), slice={[k:n], [0:2]}
  ROOT all = tuple(scaled, rest)
}
"""


@pytest.fixture(scope="module")
def module(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("sized") / "m.hlo"
    path.write_text(MODULE)
    return path


@pytest.fixture(scope="module")
def model(module: Path) -> Any:
    return hlo2cpp.compile(module, bounds={"n": 20, "k": 9})


def rows(count: int) -> np.ndarray:
    return np.arange(2 * count, dtype=np.float32).reshape(count, 2)


@pytest.mark.parametrize(("n", "k"), [(7, 3), (1, 1), (20, 9), (5, 5)])
def test_results_have_the_shapes_that_the_arguments_imply(model: Any, n: int, k: int) -> None:
    scaled, rest = model(rows(n), np.asfortranarray(rows(k), np.float64), 2.0)
    np.testing.assert_array_equal(scaled, 2 * np.concatenate([rows(n), rows(k)]), strict=True)
    np.testing.assert_array_equal(rest, rows(n)[k:], strict=True)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (rows(21), rows(1), "fits no 'n' from 1 to its bound, 20"),
        (rows(0), rows(1), "fits no 'n'"),
        (rows(2), rows(3), "n = 2, k = 3 breaks the assertion k <= n"),
        (rows(3).T.copy(), rows(1), r"given the shape \[2,3\], but has the shape \[2,2\]"),
        (rows(3).ravel(), rows(1), "needs rank 2"),
    ],
)
def test_shapes_that_no_sizes_give_are_refused(
    model: Any, x: np.ndarray, y: np.ndarray, message: str
) -> None:
    with pytest.raises(ValueError, match=message):
        model(x, y, 1.0)


def test_each_size_needs_a_bound_or_a_value(module: Path) -> None:
    with pytest.raises(hlo2cpp.CompileError, match="'k' has neither a bound nor a value"):
        hlo2cpp.compile(module, sizes={"n": 3})
