"""Exports one function, which every feature has a use for, in each form that hlo2cpp reads.

It is a program, since JAX needs a process of its own for two devices. In the folder that it is
given, whole/ has the function for any number of rows. split/ has modules for two devices: the
function with its rows shared out as HLO, and a sum over the devices as StableHLO.
"""

import sys
from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import jax.extend.mlir
import jax.interpreters.mlir
import jax.numpy as jnp
from jax import P

from tests.features.model import ROWS, arguments


def product(x: jax.Array, matrices: dict[str, jax.Array]) -> jax.Array:
    bytes_, nibbles = (matrices[name].astype(jnp.float32) for name in ("int8", "int4"))
    scaled = (nibbles * matrices["int4_scales"]).reshape(len(nibbles), -1)
    halves = matrices["bf16"].astype(jnp.float32)
    return x @ bytes_.T * matrices["int8_scales"] + x @ scaled.T + x @ halves.T


def step(bound: Any, fixed: Any, total: jax.Array, x: jax.Array, q: jax.Array) -> Any:
    y = jnp.tanh(product(x, bound) + product(x, fixed) + total)
    total = total / 2 + y.mean(0)
    jacobian = jax.jacfwd(lambda q: jnp.diff(jnp.sin(q * total[: len(q)])))(q)
    return {"jacobian": jacobian, "total": total, "y": y}


def write_stablehlo(exported: jax.export.Exported, folder: Path) -> None:
    artifact = exported.mlir_module_serialized
    context = jax.interpreters.mlir.make_ir_context()
    module = jax.extend.mlir.deserialize_portable_artifact(artifact, context).operation
    (folder / "pretty.mlir").write_text(exported.mlir_module())
    (folder / "generic.mlir").write_text(
        module.get_asm(print_generic_op_form=True, enable_debug_info=True)
    )
    (folder / "artifact.mlirbc").write_bytes(artifact)
    (folder / "exported.jax").write_bytes(exported.serialize())


def main(folder: Path) -> None:
    jax.config.update("jax_num_cpu_devices", 2)
    given = arguments(ROWS)
    for name in "whole", "split":
        (folder / name).mkdir()

    rows = jax.ShapeDtypeStruct((*jax.export.symbolic_shape("n"), given["x"].shape[1]), jnp.float32)
    examples = {**given, "x": rows}.values()
    hlo2cpp.export(step, *examples, path=folder / "whole/text.hlo")
    write_stablehlo(jax.export.export(jax.jit(step))(*examples), folder / "whole")

    mesh = jax.sharding.Mesh(jax.devices("cpu"), ("rows",))
    x = jax.device_put(given["x"], jax.NamedSharding(mesh, P("rows")))
    hlo2cpp.export(step, *{**given, "x": x}.values(), path=folder / "split/text.hlo")
    add_up = jax.shard_map(
        lambda x: jax.lax.psum(x, "rows"), mesh=mesh, in_specs=P("rows"), out_specs=P()
    )
    write_stablehlo(jax.export.export(jax.jit(add_up))(x), folder / "split")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
