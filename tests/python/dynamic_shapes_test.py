"""JAX functions and artefacts keep their symbolic shapes through `export` and `compile`."""

import os
import re
import subprocess
from pathlib import Path

import hlo2cpp
import jax
import jax.numpy as jnp
import numpy as np
import pytest

X = np.arange(15, dtype=np.float32).reshape(5, 3)
W = np.linspace(-1, 1, 3, dtype=np.float32)


def centre(w, x):
    return {"y": (x - x.mean(0)) @ w, "count": jnp.int32(x.shape[0])}


def shaped(spec, **options):
    return jax.ShapeDtypeStruct(jax.export.symbolic_shape(spec, **options), np.float32)


@pytest.fixture
def module(tmp_path: Path) -> Path:
    return tmp_path / "m.hlo"


@pytest.mark.parametrize(
    "dynamic_shapes",
    [
        {"x": "n, _"},
        (None, "n, ..."),
        {"x": jax.export.symbolic_shape("n, 3")},
        jax.export.symbolic_args_specs((W, X), (None, "n, _")),
    ],
)
def test_examples_with_values_keep_their_variables(module, dynamic_shapes):
    hlo2cpp.export(centre, W, X, path=module, freeze="w", dynamic_shapes=dynamic_shapes)
    assert "f32[n,3]" in module.read_text()
    saved = np.load(module.with_suffix(".npz"))
    assert saved["results/count"] == 5
    np.testing.assert_allclose(saved["results/y"], centre(W, X)["y"], atol=1e-5)


def test_the_program_verifies_an_export_at_the_size_of_its_examples(module):
    hlo2cpp.export(centre, W, X, path=module, dynamic_shapes={"x": "n, _"})
    program = os.environ.get("HLO2CPP_EXECUTABLE", "hlo2cpp")
    subprocess.run([program, "verify", module, "--bound", "n=9"], check=True)


def test_symbolic_examples_bring_their_constraints(module):
    def pairs(x):
        return x.reshape(-1, 2)[:2].sum(0)

    x = shaped("2*k", constraints=["k >= 2"])
    hlo2cpp.export(pairs, x, path=module)
    assert "2 <= k" in module.read_text() and not module.with_suffix(".npz").exists()
    compiled = hlo2cpp.compile(pairs, x, bounds={"k": 9})
    for size in 4, 18:
        assert compiled(np.arange(size, dtype=np.float32)).tolist() == [2, 4]
    for size in 2, 7, 20:
        with pytest.raises(ValueError):
            compiled(np.zeros(size, np.float32))


def test_an_artefact_keeps_its_variables_unless_examples_fix_them(module):
    artefact = jax.export.export(jax.jit(centre))(W, shaped("rows, 3", constraints=["rows >= 2"]))
    for source in artefact, artefact.serialize():
        hlo2cpp.export(source, path=module)
        assert re.search("2 <= rows|rows >= 2", module.read_text())
    hlo2cpp.export(artefact, W, X, path=module)
    assert "f32[5,3]" in module.read_text()
    hlo2cpp.export(artefact, W, X, path=module, dynamic_shapes=True)
    assert "f32[rows,3]" in module.read_text()
    assert np.load(module.with_suffix(".npz"))["results/count"] == 5

    compiled = hlo2cpp.compile(artefact, W, X, freeze="w", bounds={"rows": 7})
    np.testing.assert_allclose(compiled(X[:3])["y"], centre(W, X[:3])["y"], atol=1e-5)


def test_one_function_of_several_may_vary_beside_state():
    def add(total, xs):
        return {"total": total + xs.sum(0)}

    functions = {"many": (add, W * 0, X), "one": (add, W * 0, X[:1])}
    shapes = {"many": {"xs": "n, 3"}}
    model = hlo2cpp.compile(functions, state="total", dynamic_shapes=shapes, bounds={"n": 5})
    model.many(X[:1])
    model.one(X[1:2])
    model.many(X[2:])
    np.testing.assert_array_equal(model.state["total"], X.sum(0))


def test_one_shape_serves_the_leaves_of_a_pytree_and_pairs_donations(module):
    def step(body, key):
        return {"v": body["v"] + jax.random.normal(key[0]), "x": body["x"] + body["v"]}

    keys = jax.random.split(jax.random.key(0), 5)
    shapes = "n, 3", "n"
    hlo2cpp.export(step, {"x": X, "v": X}, keys, path=module, donate="body", dynamic_shapes=shapes)
    text = module.read_text()
    assert "u32[n,2]" in text and "{0}: (0, {}" in text and "{1}: (1, {}" in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dynamic_shapes": {"z": "n"}}, r"by the arguments' names \(w, x\)"),
        ({"dynamic_shapes": True}, "by the arguments' names"),
        ({"dynamic_shapes": {"x": "n"}}, "'x'"),
        ({"dynamic_shapes": {"x": "n, 4"}}, "'x'"),
        ({"dynamic_shapes": {"x": {0: "n"}}}, "not nested as 'x' is"),
        ({"dynamic_shapes": {"w": "n"}, "freeze": "w"}, "'w' is frozen"),
        ({"dynamic_shapes": {"x": "n, _"}, "state": "x"}, "'x' is state"),
        ({"dynamic_shapes": {"x": "2*n, _"}}, "remainder 1"),
    ],
)
def test_shapes_that_do_not_suit_the_examples_are_refused(module, options, message):
    with pytest.raises(ValueError, match=message):
        hlo2cpp.export(centre, W, X, path=module, **options)
    assert not module.exists()


def test_a_callback_is_refused_as_by_jax(module):
    def noisy(x):
        jax.debug.print("{}", x)
        return x

    with pytest.raises(ValueError, match="cannot export this with symbolic shapes"):
        hlo2cpp.export(noisy, shaped("n"), path=module)
