"""What `export` and `convert` write, as the hlo2cpp program reads it."""

import gzip
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

import hlo2cpp
import jax
import jax.extend.mlir
import jax.numpy as jnp
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

X = np.arange(3, dtype=np.float32)
PARAMS = {"dense": {"bias": X + 1}, "gains": [X * 2]}


class State(NamedTuple):
    position: Any
    velocity: Any


def net(params: Any, x: Any) -> Any:
    return params["gains"][0] * x + params["dense"]["bias"]


@pytest.fixture
def module(tmp_path: Path) -> Path:
    return tmp_path / "m.hlo"


def signature(module: Path, *options: str) -> list[str]:
    """The fields of the generated header, in order: "ARG_X", "RESULT_ACTION" and so on."""
    program = os.environ.get("HLO2CPP_EXECUTABLE", "hlo2cpp")
    command = [program, str(module), "-o", str(module.with_suffix(".cc")), *options]
    assert subprocess.run(command, capture_output=True, text=True).stderr == ""
    header = module.with_suffix(".h").read_text()
    return re.findall(r"^  M_((?:ARG|RESULT|WEIGHT)\w*),", header, re.M)


def saved(module: Path) -> dict[str, Any]:
    with np.load(module.with_suffix(".npz")) as arrays:
        return {name: array.tolist() for name, array in arrays.items()}


def convert(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "hlo2cpp", "convert", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_arguments_are_named_by_their_paths(module: Path) -> None:
    hlo2cpp.export(net, PARAMS, X, path=module)
    assert signature(module)[:3] == ["ARG_PARAMS_DENSE_BIAS", "ARG_PARAMS_GAINS_0", "ARG_X"]
    assert list(saved(module).items()) == [
        ("args/params_dense_bias", [1, 2, 3]),
        ("args/params_gains_0", [0, 2, 4]),
        ("args/x", [0, 1, 2]),
        ("results/result", [1, 4, 11]),
    ]


@pytest.mark.parametrize(
    ("function", "names"),
    [
        (lambda x: {"action": x}, ["action"]),
        (lambda x: {"x": x, "y": x}, ["x", "y"]),
        (lambda x: State(x + 1, -x), ["position", "velocity"]),
        (lambda x: (x, {"loss": x.sum()}), ["result_0", "result_1_loss"]),
    ],
)
def test_results_are_named_by_their_paths(module: Path, function: Any, names: list[str]) -> None:
    hlo2cpp.export(function, X, path=module)
    assert signature(module) == ["ARG_X", *(f"RESULT_{name.upper()}" for name in names)]
    assert list(saved(module)) == ["args/x", *(f"results/{name}" for name in names)]


def test_unused_and_clashing_arguments_stay_apart(module: Path) -> None:
    hlo2cpp.export(lambda p, unused: p["a b"] - p["a_b"], {"a b": 5, "a_b": 2}, 0.5, path=module)
    assert saved(module) == {
        "args/p_a_b_1": 5,
        "args/p_a_b_2": 2,
        "args/unused": 0.5,
        "results/result": 3,
    }
    assert len(signature(module)) == 4


def test_letters_beyond_ascii_are_spelled(module: Path) -> None:
    hlo2cpp.export(lambda p: {"Σ": p["w_μ"] - p["w_λ"]}, {"w_μ": 5, "w_λ": 2}, path=module)
    assert saved(module) == {"args/p_w_u03bb": 2, "args/p_w_u03bc": 5, "results/u03a3": 3}


def test_keyword_arguments_are_named(module: Path) -> None:
    hlo2cpp.export(
        lambda x, *, gain, path: x * gain + path, 2, gain=3, path=module, kwargs={"path": 1}
    )
    assert saved(module) == {"args/x": 2, "args/gain": 3, "args/path": 1, "results/result": 7}


@pytest.mark.parametrize("weak", [2.0, jnp.asarray(2.0)])
@pytest.mark.parametrize("how", [{}, {"freeze": 1}, {"freeze": 1, "weights_path": "w.safetensors"}])
def test_a_weak_argument_takes_the_type_of_what_it_meets(module, monkeypatch, weak, how) -> None:
    monkeypatch.chdir(module.parent)
    if how.get("weights_path") and isinstance(weak, float):
        how = {}  # A frozen number is no array.
    hlo2cpp.export(lambda x, gain: x * gain, X.astype(np.float16), weak, path=module, **how)
    assert np.load(module.with_suffix(".npz"))["results/result"].dtype == np.float16


@pytest.mark.parametrize("freeze", [(), "t"])
def test_examples_must_survive_their_conversion(module: Path, freeze: Any) -> None:
    with pytest.raises(OverflowError, match="'t' holds 1099511627776, which is no int32"):
        hlo2cpp.export(lambda t: t + 1, np.array([0, 2**40]), path=module, freeze=freeze)
    with pytest.raises(ValueError, match="'t' is masked"):
        hlo2cpp.export(lambda t: t + 1, np.ma.masked_less(X, 1), path=module, freeze=freeze)


def test_an_example_may_be_big_endian(module: Path) -> None:
    hlo2cpp.export(lambda x: -x, X.astype(">f4"), path=module)
    assert saved(module) == {"args/x": [0, 1, 2], "results/result": [0, -1, -2]}


def test_large_constants_are_whole(module: Path) -> None:
    table = jnp.arange(5000.0)
    hlo2cpp.export(lambda i: table[i], 4321, path=module)
    assert "4998, 4999}" in module.read_text()
    assert saved(module) == {"args/i": 4321, "results/result": 4321}


def test_source_files_are_named_without_their_folders(module: Path) -> None:
    hlo2cpp.export(net, PARAMS, X, path=module)
    assert '"export_test.py"' in module.read_text()


def test_frozen_arguments_become_constants(module: Path) -> None:
    hlo2cpp.export(net, PARAMS, X, path=module, freeze="params")
    assert saved(module) == {"args/x": [0, 1, 2], "results/result": [1, 4, 11]}
    np.testing.assert_array_equal(hlo2cpp.compile(module)(X + 1), [1, 6, 15])


def test_a_frozen_key_gives_the_same_samples(module: Path) -> None:
    key = jax.random.key(1)
    hlo2cpp.export(lambda key, x: x + jax.random.normal(key), key, X, path=module, freeze="key")
    assert signature(module)[:-1] == ["ARG_X"]
    np.testing.assert_allclose(saved(module)["results/result"], X + jax.random.normal(key), 1e-6)


def test_frozen_arguments_can_go_to_a_file(module: Path) -> None:
    weights = module.with_suffix(".safetensors")
    hlo2cpp.export(net, PARAMS, X, path=module, freeze=[0], weights_path=weights)
    assert load_file(weights)["params_gains_0"].tolist() == [0, 2, 4]
    assert signature(module, "--weights", str(weights))[:-1] == ["ARG_X"]


@pytest.mark.parametrize("dtype", [jnp.int4, jnp.uint2, jnp.float8_e5m2, jnp.float8_e4m3fn])
def test_narrow_weights_can_go_to_a_file(module: Path, dtype: Any) -> None:
    def function(w: Any, x: Any) -> Any:
        assert w.dtype == dtype
        return w.astype(x.dtype) * x

    weights = module.with_suffix(".safetensors")
    hlo2cpp.export(function, X.astype(dtype), X, path=module, freeze="w", weights_path=weights)
    assert signature(module, "--weights", str(weights))[:-1] == ["ARG_X"]
    assert saved(module)["results/result"] == [0, 1, 4]


def test_a_jit_keeps_its_donations_and_static_arguments(module: Path) -> None:
    step = jax.jit(lambda n, x, state: state + x[:n].sum(), static_argnums=0, donate_argnums=2)
    hlo2cpp.export(step, 2, X, X, path=module, freeze="n")
    assert "input_output_alias={ {}: (1, {}, may-alias) }" in module.read_text()
    assert saved(module)["args/state"] == [0, 1, 2]
    assert saved(module)["results/result"] == [1, 2, 3]


def test_shapes_alone_give_a_module_alone(module: Path) -> None:
    hlo2cpp.export(jnp.sin, jax.ShapeDtypeStruct((7,), jnp.bfloat16), path=module)
    assert "bf16[7]" in module.read_text()
    assert list(module.parent.iterdir()) == [module]


@pytest.mark.parametrize("suffix", [".hlo", ".npz", ".safetensors"])
def test_another_file_is_not_replaced(module: Path, suffix: str) -> None:
    theirs, weights = module.with_suffix(suffix), module.with_suffix(".safetensors")
    {
        ".hlo": lambda: theirs.write_text(jax.jit(net).lower(PARAMS, X).as_text("hlo")),
        ".npz": lambda: np.savez(theirs, **{"args/x": X}),
        ".safetensors": lambda: save_file({"params_gains_0": X}, theirs),
    }[suffix]()
    before = theirs.read_bytes()
    with pytest.raises(FileExistsError, match=f"not from an earlier export: '.*{theirs.name}'"):
        hlo2cpp.export(net, PARAMS, X, path=module, freeze=0, weights_path=weights)
    assert theirs.read_bytes() == before
    assert list(module.parent.iterdir()) == [theirs]


def test_another_npz_is_not_removed(module: Path) -> None:
    np.savez(module.with_suffix(".npz"), **{"args/x": X})
    hlo2cpp.export(jnp.sin, jax.ShapeDtypeStruct((3,), np.float32), path=module)
    assert saved(module) == {"args/x": [0, 1, 2]}


def test_files_keep_their_modes(module: Path) -> None:
    module.touch(0o600)
    weights = module.with_suffix(".safetensors")
    hlo2cpp.export(net, PARAMS, X, path=module, freeze=0, weights_path=weights)
    weights.chmod(0o640)
    module.with_suffix(".npz").chmod(0o400)
    hlo2cpp.export(net, PARAMS, X, path=module, freeze=0, weights_path=weights)
    modes = {file.suffix: file.stat().st_mode & 0o777 for file in module.parent.iterdir()}
    assert modes == {".hlo": 0o600, ".npz": 0o400, ".safetensors": 0o640}


def test_an_earlier_export_is_replaced(module: Path) -> None:
    hlo2cpp.export(net, PARAMS, X, path=module)
    hlo2cpp.export(lambda y: -y, 1, path=module)
    assert saved(module) == {"args/y": 1, "results/result": -1}


def test_examples_do_not_outlive_their_module(module: Path) -> None:
    hlo2cpp.export(lambda y: -y, X, path=module)
    hlo2cpp.export(lambda y: y * 5, jax.ShapeDtypeStruct((3,), np.float32), path=module)
    assert not module.with_suffix(".npz").exists()


def test_mistakes_are_explained(module: Path) -> None:
    with pytest.raises(ValueError, match="cannot freeze 'weights': the arguments are params, x"):
        hlo2cpp.export(net, PARAMS, X, path=module, freeze="weights")
    with pytest.raises(TypeError, match="'x' has the type object"):
        hlo2cpp.export(net, PARAMS, X.astype(object), path=module)
    with pytest.raises(RuntimeError, match="To export without running it"):
        hlo2cpp.export(lambda x: jax.ffi.ffi_call("only_in_c", x)(x), X, path=module)
    with pytest.raises(ValueError, match="an HLO module already"):
        hlo2cpp.export("// Mine.\n" + jax.jit(abs).lower(X).as_text("hlo"), X, path=module)
    with pytest.raises(TypeError, match="not int"):
        hlo2cpp.export(3, path=module)
    with pytest.raises(ValueError, match="give a file as a Path"):
        hlo2cpp.export("policy.mlir", path=module)
    with pytest.raises(ValueError, match="a binary file other than StableHLO's"):
        hlo2cpp.export(bytes(range(3)) + b"\xff" * 40, path=module)
    with pytest.raises(ValueError, match="neither StableHLO nor"):
        hlo2cpp.export(b"\4\0\0\0" + b"\xff" * 40, path=module)


def serialized(form: str) -> bytes:
    function = jax.jit(lambda state, gain: state * gain, donate_argnums=0)
    text = function.lower(X, np.float32(0)).as_text(debug_info=True)
    if form == "portable":
        return jax.extend.mlir.serialize_portable_artifact(text, "1.0.0")
    if form == "bytecode":
        lowered = function.lower(X, np.float32(0)).compiler_ir("stablehlo")
        return jax.interpreters.mlir.module_to_bytecode(lowered)
    if form == "artefact":
        return bytes(jax.export.export(function)(X, np.float32(0)).serialize())
    return gzip.compress(text.encode()) if form == "gzipped" else text.encode()


@pytest.mark.parametrize("form", ["text", "gzipped", "bytecode", "portable", "artefact"])
def test_serialized_forms_keep_names_and_donations(module: Path, form: str) -> None:
    hlo2cpp.export(serialized(form), X, 2.0 * X[1], path=module)
    assert saved(module) == {"args/state": [0, 1, 2], "args/gain": 2, "results/result": [0, 2, 4]}
    assert signature(module)[:-1] == ["ARG_STATE", "ARG_GAIN"]
    assert "input_output_alias" in module.read_text()


@pytest.mark.parametrize("platforms", [("cpu", "cuda"), ("tpu", "cuda", "cpu")])
def test_an_export_for_several_platforms_gives_that_for_the_cpu(module, platforms) -> None:
    matrix = np.diag(X + 2)
    artefact = jax.export.export(jax.jit(jnp.linalg.inv), platforms=platforms)(matrix)
    hlo2cpp.export(artefact.serialize(), matrix, path=module)
    assert signature(module)[:-1] == ["ARG_A"]
    np.testing.assert_allclose(saved(module)["results/result"], np.diag(1 / (X + 2)), 1e-6)


def test_symbolic_shapes_take_those_of_the_examples(module: Path) -> None:
    shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n"), np.float32)
    artefact = jax.export.export(jax.jit(lambda x: jnp.tile(x, 2) / x.size))(shape)
    hlo2cpp.export(artefact, X * 3, path=module)
    assert signature(module)[0] == "ARG_X"
    assert saved(module)["results/result"] == [0, 1, 2, 0, 1, 2]


@pytest.mark.parametrize("form", ["text", "artefact"])
def test_convert_writes_a_module(module: Path, form: str) -> None:
    source = module.with_suffix(".mlir")
    source.write_bytes(serialized(form))
    assert convert(source, "-o", module).returncode == 0
    assert signature(module)[:-1] == ["ARG_STATE", "ARG_GAIN"]


def test_convert_reports_bad_input_and_keeps_its_input(module: Path) -> None:
    module.write_text("module { nonsense }")
    for output, message in (module, "overwrite the input"), ("-", "no StableHLO"):
        done = convert(module, "-o", output)
        assert done.returncode == 1
        assert message in done.stderr and "Traceback" not in done.stderr
    assert module.read_text() == "module { nonsense }"
