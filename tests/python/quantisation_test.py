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


def generated(*modules: Path) -> str:
    program, source = os.environ.get("HLO2CPP_EXECUTABLE", "hlo2cpp"), modules[0].with_name("m.cc")
    subprocess.run([program, *modules, "--bind", "weights*", "-o", source], check=True)
    return " ".join(source.read_text().split())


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
    assert f"rt::NarrowWeights<{form}, float, {GROUP}>(" in generated(module)
    result = hlo2cpp.compile(function, weights, x, freeze="weights")(x)
    np.testing.assert_allclose(result, function(weights, x), rtol=1e-5, atol=1e-4)


def test_the_recipe_of_the_manual_keeps_four_bits(tmp_path) -> None:
    samples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/quantisation.md").read_text(), re.S)
    (recipe,) = [sample for sample in samples if "def quantise" in sample]
    names: dict[str, Any] = {}
    exec(recipe, names)
    expected = names["layer"](names["weights"], names["x"])
    np.testing.assert_allclose(names["y"], expected, rtol=1e-5, atol=1e-4)
    module = tmp_path / "m.hlo"
    stored = tmp_path / "m.safetensors"
    arguments = names["layer"], names["weights"], names["x"]
    hlo2cpp.export(*arguments, path=module, freeze="weights", weights_path=stored)
    assert "rt::NarrowWeights<rt::S4, rt::F16, 32>(" in generated(module)


def test_products_run_as_one_unless_that_would_pack_a_weight_twice(tmp_path) -> None:
    scales = integers(1, 9, (WIDTH, GROUPS, 1), jnp.float32) / 64
    weights = {
        name: (integers(-limit, limit, (WIDTH, GROUPS, GROUP), jnp.int8), scales * limit)
        for name, limit in (("q", 100), ("k", 50), ("v", 9))
    }
    x = jnp.sin(jnp.arange(1.0 * GROUPS * GROUP))

    def projections(names: str) -> Any:
        return lambda weights, x: {n: dense(x, weights[n][0] * weights[n][1]) for n in names}

    def count_products(*uses: str) -> int:
        folder = tmp_path / "".join(uses)
        folder.mkdir()
        hlo2cpp.export({use: (projections(use), weights, x) for use in uses}, path=folder)
        return generated(*folder.glob("*.hlo")).count("rt::Gemm<")

    assert count_products("qk", "v") == 2
    assert count_products("qkv", "kv") == 5
    results = hlo2cpp.compile(projections("qkv"), weights, x, freeze="weights")(x)
    for name, expected in projections("qkv")(weights, x).items():
        np.testing.assert_allclose(results[name], expected, rtol=1e-5, atol=1e-2)
