"""The functions that `compile` returns. Each build takes seconds, so tests share them."""

import collections
import ctypes
import dataclasses
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from safetensors.numpy import save_file

KERNEL = np.arange(15, dtype=np.float32).reshape(3, 5)
X = np.arange(6, dtype=np.float32).reshape(2, 3)


def layer(kernel: Any, inputs: Any, gain: Any) -> Any:
    y = gain * (inputs["x"] @ kernel)
    return {"y": y, "summary": (y.sum(), None)}


def compile_layer(kernel: np.ndarray = KERNEL) -> Any:
    return hlo2cpp.compile(layer, kernel, {"x": X, "mode": "fast"}, 1.0, freeze="kernel")


def inputs(x: Any) -> dict[str, Any]:
    return {"x": x, "mode": "fast"}


def test_pytrees_go_in_and_come_out() -> None:
    result = compile_layer()(inputs(X + 1), 2)
    expected = 2 * (X + 1) @ KERNEL
    assert type(result["y"]) is np.ndarray
    np.testing.assert_array_equal(result["y"], expected, strict=True)
    assert result["summary"] == (expected.sum(), None)


@pytest.mark.parametrize(
    "x", [np.asfortranarray(X), X.astype(">f4"), X.astype(float), jnp.array(X)]
)
def test_arrays_are_converted_as_by_jax(x: Any) -> None:
    np.testing.assert_array_equal(compile_layer()(inputs(x), 1.0)["y"], X @ KERNEL)


@pytest.mark.parametrize(
    ("args", "error", "message"),
    [
        ((inputs(X),), TypeError, "expected 2 arguments, not 1"),
        ((X, 1.0), TypeError, "not nested as the examples"),
        ((inputs(X.T), 1.0), ValueError, r"'inputs_x' has the shape \(3, 2\)"),
        ((inputs(X.astype(int)), 1.0), TypeError, "'inputs_x' has the type int64"),
        ((inputs(X), 1j), TypeError, "'gain' has the type complex128"),
        (({"x": X, "mode": "slow"}, 1.0), ValueError, "was compiled as 'fast'"),
        ((inputs(np.ma.masked_less(X, 1)), 1.0), ValueError, "'inputs_x' is masked"),
        ((inputs(list(np.ma.masked_less(X, 1))), 1.0), ValueError, "'inputs_x' is masked"),
    ],
)
def test_wrong_arguments_are_refused(args: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        compile_layer()(*args)


def test_arguments_can_be_passed_by_name() -> None:
    function = compile_layer()
    np.testing.assert_array_equal(function(gain=2, inputs=inputs(X))["y"], 2 * X @ KERNEL)
    with pytest.raises(TypeError, match=r"keyword arguments \['gain'\], not \['gian'\]"):
        function(inputs(X), gian=2)


def test_an_integer_must_fit() -> None:
    function = hlo2cpp.compile(lambda t, nibble: t + nibble.astype(int), np.array([5]), jnp.int4(0))
    assert function(np.array([-(2**31)]), 7).tolist() == [7 - 2**31]
    for t, nibble in (np.array([2**31]), 0), (np.array([0]), 8), (np.array([0]), 2**70):
        with pytest.raises(OverflowError, match="which is no int"):
            function(t, nibble)


class Settings:
    def __init__(self) -> None:
        self.gains, self.lock, self.itself = [2.0], threading.Lock(), self


@jax.tree_util.register_dataclass
@dataclasses.dataclass
class Signal:
    x: Any
    settings: Any = dataclasses.field(metadata={"static": True})


@pytest.mark.parametrize("node", [Signal, collections.namedtuple("Signal", "x settings")])
def test_a_static_argument_that_was_changed_is_refused(node: Any) -> None:
    signal = node(X, Settings())
    function = hlo2cpp.compile(lambda signal: signal.x * signal.settings.gains[0], signal)
    np.testing.assert_array_equal(function(signal), 2 * X)
    with pytest.raises((TypeError, ValueError), match=r"compiled as|not nested"):
        function(node(X, Settings()))
    signal.settings.gains[0] = 3.0
    with pytest.raises(ValueError, match=r"'signal.*' has changed since it was compiled"):
        function(signal)


def test_the_cache_is_private_and_remembers_warnings(cache: Path) -> None:
    for _ in range(2):
        with pytest.warns(UserWarning, match="debug.print"):
            hlo2cpp.compile(lambda x: (jax.debug.print("{}", x), -x)[1], X)
    assert not any(file.stat().st_mode & 0o077 for file in cache.rglob("*"))


def test_options_reach_the_program() -> None:
    def logged(x: Any) -> Any:
        jax.debug.callback(print, x)
        return x * 0, x / 2

    with pytest.raises(hlo2cpp.CompileError, match="callback"):
        hlo2cpp.compile(logged, 1.0)
    model = hlo2cpp.compile(logged, 1.0, drop_callbacks=True, fast_math=True, keep_denormals=True)
    zero, half = model(-(2.0**-126))
    assert not np.signbit(zero) and half == -(2.0**-127)


METER = """HloModule m, input_output_alias={ {0}: (1, {}, may-alias) }
ENTRY e {
  gain = f32[] parameter(0)
  total = f32[] parameter(1)
  x = f32[] parameter(2)
  y = f32[] custom-call(x), custom_call_target="twice"
  scaled = f32[] multiply(y, gain), hue=3
  sum = f32[] add(total, scaled)
  ROOT r = (f32[], f32[]) tuple(sum, scaled)
}"""

TWICE = """#include <stddef.h>
struct Call { size_t size; float **args; void *shapes; size_t count; float **results; };
int hlo2cpp_test_twice(struct Call* call) { **call->results = 2 * **call->args; return 0; }"""


def test_a_module_takes_the_options_of_the_command_line(tmp_path: Path) -> None:
    library, weights = tmp_path / "twice.so", tmp_path / "w.safetensors"
    subprocess.run(["cc", "-shared", "-xc", "-", "-o", library], input=TWICE.encode(), check=True)
    ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
    options: Any = {"bind": "gain", "weights_path": weights, "state": "total", "profile": True}
    options["custom_calls"] = {"twice": "hlo2cpp_test_twice"}
    with pytest.raises(hlo2cpp.CompileError, match="hue"):
        hlo2cpp.compile(METER, **options)
    with pytest.raises(RuntimeError, match=r"cannot load '.*w\.safetensors'"):
        hlo2cpp.compile(METER, **options, ignore_attributes="hue")

    save_file({"gain": np.array(5, np.float32)}, weights)
    model = hlo2cpp.compile(METER, **options, ignore_attributes="hue")
    assert [model(1.0), model(2.0), model.state["total"]] == [10, 20, 30]
    assert "2 runs" in model.profile()
    model.reset_profile()
    assert "2 runs" not in model.profile()


def test_options_that_do_not_suit_a_function_are_explained() -> None:
    with pytest.raises(ValueError, match="pass both"):
        hlo2cpp.compile(abs, X, bind="x")
    with pytest.raises(ValueError, match="freeze those of a function"):
        hlo2cpp.compile(abs, X, bind="x", weights_path="w.safetensors")
    with pytest.raises(RuntimeError, match="profile=True"):
        compile_layer().profile()


def test_other_weights_share_a_build_and_are_copied(cache: Path) -> None:
    first = compile_layer()
    built = {file: file.stat().st_mtime_ns for file in cache.iterdir()}
    kernel = -KERNEL
    second = compile_layer(kernel)
    kernel[:] = 0
    assert built and built == {file: file.stat().st_mtime_ns for file in cache.iterdir()}
    np.testing.assert_array_equal(first(inputs(X), 1)["y"], X @ KERNEL)
    np.testing.assert_array_equal(second(inputs(X), 1)["y"], X @ -KERNEL)


def test_another_compiler_misses_the_cache(monkeypatch: pytest.MonkeyPatch) -> None:
    compile_layer()
    monkeypatch.setenv("CXX", os.environ.get("CXX", "c++") + " -Dnamespace=@")
    with pytest.raises(hlo2cpp.CompileError, match=r"C\+\+ compiler .* failed"):
        compile_layer()


def test_threads_can_share_a_function() -> None:
    function = compile_layer()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda gain: function(inputs(X), gain)["y"], range(200)))
    np.testing.assert_array_equal(results, [gain * X @ KERNEL for gain in range(200)])


def test_types_keys_and_donated_arguments() -> None:
    def function(key: Any, arrays: Any) -> Any:
        return jax.random.split(key), [array[::-1] for array in arrays]

    types = bool, jnp.int4, np.uint8, jnp.float8_e4m3fn, jnp.bfloat16, np.float16, np.complex64
    arrays, key = [np.arange(3).astype(t) for t in types] + [np.zeros(0, "f")], jax.random.key(7)
    compiled = hlo2cpp.compile(jax.jit(function, donate_argnums=1), key, arrays, threads=2)
    keys, results = compiled(key, arrays)
    np.testing.assert_array_equal(keys, jax.random.key_data(jax.random.split(key)))
    for result, array in zip(results, arrays, strict=True):
        assert result.dtype == array.dtype
        assert result.tolist() == array.tolist()[::-1]


def test_an_artefact_takes_its_keywords_last() -> None:
    function = jax.jit(lambda pair, *, shift: {"sum": pair[0] - pair[1] + shift})
    artefact = jax.export.export(function)((X, X), shift=X)
    np.testing.assert_array_equal(hlo2cpp.compile(artefact)((3 * X, X), X)["sum"], 3 * X)


def test_an_unsupported_module_reports_the_diagnostic() -> None:
    with pytest.raises(hlo2cpp.CompileError, match=r"\.hlo:\d+:\d+: error: .*callback"):
        hlo2cpp.compile(lambda x: jax.pure_callback(np.sin, jax.typeof(x), x), X)


def test_an_hlo_module_needs_no_jax() -> None:
    script = """
import sys
sys.modules["jax"] = None
import hlo2cpp
module = "HloModule m\\nENTRY e {\\n x = s32[] parameter(0)\\n ROOT y = s32[] negate(x)\\n}"
print(hlo2cpp.compile(module)(5))
hlo2cpp.compile(abs, 5)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "-5\n"
    assert "install hlo2cpp with its extra [jax]" in done.stderr
