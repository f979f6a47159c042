"""Quantised weights, as users and their libraries spell them."""

import os
import re
import subprocess
from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import jax.numpy as jnp
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
WIDTH, GROUPS, GROUP = 70, 5, 32


def integers(low: int, high: int, shape: tuple[int, ...], dtype: Any) -> jax.Array:
    return jnp.asarray(np.random.default_rng(0).integers(low, high, shape)).astype(dtype)


def dense(x: Any, groups: Any) -> Any:
    return x @ groups.reshape(WIDTH, -1).T


def interleaved_nibbles(weights: Any, x: Any) -> Any:
    """Sign-extended by shifts, with neighbours in one byte."""
    packed, scales = weights
    both = jnp.stack([packed << 4 >> 4, packed >> 4], -1).reshape(WIDTH, GROUPS, GROUP)
    return dense(x, both * scales)


def zero_points(weights: Any, x: Any) -> Any:
    stored, scales = weights
    wide = stored.astype(jnp.float32)
    return dense(x, (wide - wide[..., :1]) * scales)


def quantised_on_both_sides(weights: Any, x: Any) -> Any:
    """As Qwix has it: a product of integers for each group."""
    stored, scales = weights
    groups = x.reshape(len(x), GROUPS, GROUP)
    own_scales = jnp.abs(groups).max(-1, keepdims=True) / 127
    rounded = jnp.round(groups / own_scales).astype(jnp.int8)
    sums = jnp.einsum("mgk,ngk->gmn", rounded, stored, preferred_element_type=jnp.int32)
    return (sums * own_scales.transpose(1, 0, 2) * scales.transpose(1, 2, 0)).sum(0)


@pytest.mark.parametrize(
    ("function", "stored", "form"),
    [
        (interleaved_nibbles, (-128, 128, (WIDTH, GROUPS, GROUP // 2), jnp.int8), "rt::S4"),
        (zero_points, (0, 16, (WIDTH, GROUPS, GROUP), jnp.uint4), "int8_t"),
        (quantised_on_both_sides, (-128, 128, (WIDTH, GROUPS, GROUP), jnp.int8), "int8_t"),
    ],
)
def test_weights_stay_narrow(function, stored, form, tmp_path) -> None:
    weights = integers(*stored), integers(1, 9, (WIDTH, GROUPS, 1), jnp.float32) / 64
    x = jnp.sin(jnp.arange(2.0 * GROUPS * GROUP)).reshape(2, -1)
    module = tmp_path / "m.hlo"
    hlo2cpp.export(function, weights, x, path=module)
    program = os.environ.get("HLO2CPP_EXECUTABLE", "hlo2cpp")
    subprocess.run([program, module, "--bind", "weights*", "-o", tmp_path / "m.cc"], check=True)
    assert f"rt::NarrowWeights<{form}, float, {GROUP}>(" in (tmp_path / "m.cc").read_text()
    result = hlo2cpp.compile(function, weights, x, freeze="weights")(x)
    np.testing.assert_allclose(result, function(weights, x), rtol=1e-5, atol=1e-4)


def test_the_recipe_of_the_manual_keeps_four_bits(tmp_path, monkeypatch) -> None:
    monkeypatch.setenv("HLO2CPP_CACHE_DIR", str(tmp_path))
    (recipe,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/quantisation.md").read_text(), re.S
    )
    names: dict[str, Any] = {}
    exec(recipe, names)
    expected = names["layer"](names["weights"], names["x"])
    np.testing.assert_allclose(names["y"], expected, rtol=1e-5, atol=1e-4)
    (library,) = tmp_path.rglob("*.so")
    assert b"NarrowWeightsINS0_2S4E" in library.read_bytes()
