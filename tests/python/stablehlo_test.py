"""What this JAX writes in each form of StableHLO is read by the hlo2cpp program, and runs alike."""

import ast
import threading
from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hlo2cpp._jax.flat_function import _setting
from hlo2cpp._module import Module
from jax import lax

X = np.linspace(0.1, 0.9, 12, dtype=np.float32).reshape(3, 4)


def medley(params: Any, x: Any) -> Any:
    mesh = jax.sharding.Mesh(np.array(jax.devices("cpu")[:1]), ("device",))
    rows = jax.sharding.PartitionSpec("device")
    summed = jax.shard_map(
        lambda part: lax.psum(part, "device"), mesh=mesh, in_specs=rows, out_specs=rows
    )
    return {
        "special": (lax.erfc(x), lax.erf_inv(x), lax.erf(x), jnp.nextafter(x, 2), jnp.square(x)),
        "largest": (*lax.top_k(x, 2), *lax.approx_max_k(x, 2), jnp.argmax(x, axis=1)),
        "factor": jnp.linalg.cholesky(params["w"] @ x.T + jnp.eye(3)),
        "scan": lax.scan(lambda total, row: (total * x[0] + row, total), x[0], x)[1],
        "twice": lax.composite(lambda x: 2 * x, "mine.twice")(x),
        "sharded": summed(lax.with_sharding_constraint(x, jax.NamedSharding(mesh, rows))),
    }


def forms() -> dict[str, bytes]:
    lowered = jax.jit(medley).lower({"w": X}, X)
    exported = jax.export.export(jax.jit(medley))({"w": X}, X)
    generic = lowered.compiler_ir("stablehlo").operation.get_asm(
        print_generic_op_form=True, enable_debug_info=True
    )
    return {
        "lowered": lowered.as_text(debug_info=True).encode(),
        "generic": generic.encode(),
        "exported_text": exported.mlir_module().encode(),
        "artifact": exported.mlir_module_serialized,
        "export": bytes(exported.serialize()),
    }


def test_every_form_has_the_interface_and_the_values_of_the_function() -> None:
    modules = {name: Module(source).hlo() for name, source in forms().items()}
    expected = Module(modules["lowered"].encode()).signature()["results"]
    assert [result["name"] for result in expected[:2]] == ["factor", "largest_0"]
    for name, hlo in modules.items():
        signature = Module(hlo.encode()).signature()
        assert [argument["name"] for argument in signature["arguments"]] == ["params_w", "x"], name
        assert signature["results"] == expected, name
    compiled = hlo2cpp.compile(modules)
    for name in modules:
        results = getattr(compiled, name)(X, X)
        for got, want in zip(results, jax.tree.leaves(jax.jit(medley)({"w": X}, X)), strict=True):
            np.testing.assert_allclose(got, want, rtol=1e-5, err_msg=name)


def test_symbolic_shapes_keep_their_variables_and_take_no_examples() -> None:
    shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n"), np.float32)
    exported = jax.export.export(jax.jit(lambda samples: -samples))(shape)
    assert "f32[n]" in Module(bytes(exported.serialize())).hlo()
    with pytest.raises(ValueError, match="examples need a module of arrays with static shapes"):
        hlo2cpp.compile(exported.mlir_module(), X, bounds={"n": 9})


def test_a_function_with_a_callback_keeps_its_large_constants(tmp_path: Path) -> None:
    table = jnp.arange(5000.0)

    def look_up(i: Any) -> Any:
        jax.debug.print("{}", i)
        return table[i]

    hlo2cpp.export(look_up, 4321, path=tmp_path / "m.hlo")
    assert "4998, 4999}" in (tmp_path / "m.hlo").read_text()


def test_threads_that_overlap_leave_an_option_of_jax_as_it_was() -> None:
    option = "jax_export_ignore_forward_compatibility"
    has_entered, may_leave = threading.Event(), threading.Event()

    def overlap() -> None:
        with _setting(option, True):
            has_entered.set()
            may_leave.wait()

    with _setting(option, True):
        (other := threading.Thread(target=overlap)).start()
        has_entered.wait(0.2)
    may_leave.set()
    other.join()
    assert not getattr(jax.config, option)


def test_the_package_imports_nothing_private_of_jax() -> None:
    for file in Path(hlo2cpp.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [f"{getattr(node, 'module', '')}.{alias.name}" for alias in node.names]
                for name in (name.lstrip(".") for name in names):
                    assert not (name.startswith("jax") and "._" in name), (file, name)
                    assert not name.startswith("jaxlib"), (file, name)
