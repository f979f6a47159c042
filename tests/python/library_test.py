"""Several functions and state, from Python."""

import functools
import os
import subprocess
import threading
from typing import NamedTuple

import hlo2cpp
import jax
import jax.numpy as jnp
import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy

WEIGHTS = {"gain": np.array([1, 10, 100], np.float32)}
CACHE = {"sum": np.ones(3, np.float32), "count": np.int32(0)}
X = np.array([1, 2, 3], np.float32)


def add(weights, cache, x):
    total = cache["sum"] + weights["gain"] * x
    return {"cache": {"sum": total, "count": cache["count"] + 1}, "largest": total.max()}


def mean(cache, *, scale):
    return scale * cache["sum"] / cache["count"]


def fill(x):
    return {"cache": {"sum": x, "count": jnp.int32(1)}}


FUNCTIONS = {
    "add": (add, WEIGHTS, CACHE, X),
    "mean": functools.partial(mean, {**CACHE, "count": np.int32(2)}, scale=1.0),
    "fill": (fill, X),
}


@pytest.fixture(scope="module")
def compiled():
    return hlo2cpp.compile(FUNCTIONS, freeze="weights", state="cache")


@pytest.fixture
def model(compiled):
    compiled.reset_state()
    return compiled


def test_functions_share_the_state_which_leaves_their_signatures(model):
    assert model.add(X) == {"largest": 301}
    assert model.add(X) == {"largest": 601}
    # Its result has the shape of a state, but not its name.
    assert model.mean(scale=2.0).tolist() == model.mean(scale=2.0).tolist() == [3, 41, 601]
    assert model.fill(X) is None
    assert model.mean(scale=1.0).tolist() == [1, 2, 3]
    with pytest.raises(TypeError, match="add, mean, fill"):
        model(X)


def test_state_is_read_written_reset_saved_and_loaded(model, tmp_path):
    model.add(X)
    model.save_state(file := tmp_path / "state.safetensors")
    saved = safetensors.numpy.load_file(file)
    assert saved["cache_sum"].tolist() == [2, 21, 301] and saved["cache_count"] == 1
    model.state["cache_count"] = 5
    model.reset_state("cache_s*")
    assert {k: v.tolist() for k, v in model.state.items()} == {
        "cache_count": 5,
        "cache_sum": [1] * 3,
    }
    with pytest.raises(ValueError, match="read-only"):
        model.state["cache_sum"][0] = 2
    safetensors.numpy.save_file({"cache_sum": X}, other := tmp_path / "other.safetensors")
    with pytest.raises(ValueError, match="the state 'cache_count'"):
        model.load_state(other)
    assert model.state["cache_sum"].tolist() == [1, 1, 1]
    safetensors.numpy.save_file({**saved, "cache_more": X}, other)
    with pytest.raises(ValueError, match="no state has the name of the tensor 'cache_more'"):
        model.load_state(other)
    model.load_state(file)
    assert model.state["cache_count"] == 1
    with pytest.raises(KeyError, match="cache_sum"):
        model.reset_state("sum")


def test_an_export_needs_no_flag_for_its_state_and_verifies(tmp_path):
    weights = tmp_path / "weights.safetensors"
    hlo2cpp.export(
        FUNCTIONS, path=tmp_path / "lm", freeze="weights", state="cache", weights_path=weights
    )
    modules = [tmp_path / "lm" / f"{name}.hlo" for name in FUNCTIONS]
    program = os.environ.get("HLO2CPP_EXECUTABLE", "hlo2cpp")
    subprocess.run([program, "verify", *modules, "--weights", weights], check=True)
    subprocess.run([program, *modules, "--bind=weights*", "-o", tmp_path / "lm.cc"], check=True)
    header = (tmp_path / "lm.h").read_text()
    assert "LM_STATE_CACHE_SUM" in header and "offsetof(Weights, weights.gain)" in header


class Filter(NamedTuple):
    line: jax.Array
    gain: jax.Array


def test_one_function_pairs_its_state_as_a_donation_does():
    def echo(memory, x):
        line = jnp.roll(memory.line, -3).at[-3:].set(x)
        return memory.gain * memory.line[:3], memory._replace(line=line)

    model = hlo2cpp.compile(echo, Filter(np.zeros(600, np.float32), np.float32(2)), X, state=0)
    heard = [model(X + i) for i in range(450)]
    assert not np.any(heard[:200]) and heard[449].tolist() == [500, 502, 504]
    assert model.state["memory_line"][-3:].tolist() == [450, 451, 452]


def test_the_next_value_of_a_state_is_never_a_guess():
    def cell(h, x):
        return 10 * (h + x), h + x

    def named(h, x):
        return dict(zip("yh", cell(h, x), strict=True))

    with pytest.raises(ValueError, match=r"result 1 may or may not be .* the state 'h'"):
        hlo2cpp.compile(cell, X, X, state="h")
    with pytest.raises(ValueError, match=r"result 0 may or may not be .* the state 'h'"):
        hlo2cpp.compile({"named": (named, X, X), "cell": (cell, X, X)}, state="h")
    model = hlo2cpp.compile(named, X, X, state="h")
    assert [model(X)["y"][0] for _ in range(3)] == [20, 30, 40]


def test_an_assignment_of_the_state_that_fails_changes_nothing(model):
    with pytest.raises(ValueError, match="state 'cache_count' has the shape"):
        model.state = {"cache_sum": X, "cache_count": X}
    assert model.state["cache_sum"].tolist() == [1, 1, 1]


def test_what_cannot_be_one_library_is_refused(tmp_path):
    def export(functions, **options):
        hlo2cpp.export(functions, path=tmp_path / "lm", **options)

    with pytest.raises(ValueError, match="no function takes 'kache'"):
        export(FUNCTIONS, state="kache")
    with pytest.raises(ValueError, match="both frozen and state"):
        export(FUNCTIONS, state="cache", freeze="cache")
    with pytest.raises(ValueError, match=r"'\.\./up' cannot name a function"):
        export({"../up": (fill, X), "fill": (fill, X)})
    with pytest.raises(ValueError, match="'x' is one array in 'a' and another in 'b'"):
        hlo2cpp.compile({"a": (fill, X), "b": (fill, X + 1)}, freeze="x")
    assert not list(tmp_path.iterdir())


def test_only_arrays_that_fit_take_the_quick_path():
    narrow = np.array([1, 2, 3], ml_dtypes.bfloat16)
    model = hlo2cpp.compile(lambda x, y: (x + 1, y + 1), X, narrow)
    misaligned = np.frombuffer(b"\0" + X.tobytes(), np.float32, offset=1)
    for x in X, jnp.asarray(X), jnp.asarray(X), X.repeat(2)[::2], X.astype(">f4"), misaligned:
        for y in narrow, jnp.asarray(narrow):
            assert [result.tolist() for result in model(x, y)] == [[2, 3, 4]] * 2
    with pytest.raises(TypeError, match="int32"):
        model(jnp.arange(3), narrow)
    with pytest.raises(ValueError, match=r"\(1, 3\)"):
        model(X[None], narrow)


def test_other_threads_run_during_a_call():
    def spin(x, count):
        return jax.lax.fori_loop(0, count, lambda _, x: jnp.sin(x) + 1, x)

    model, ticks = hlo2cpp.compile(spin, 1.0, 1), 0
    caller = threading.Thread(target=model, args=(1.0, 10_000_000))
    caller.start()
    while caller.is_alive():
        ticks += model._instance._lock.locked()
    assert ticks > 1
