"""Writes the binary files in modules/, and ../cmake/policy.jax.

They stand for what users have checked in, and must be read for years, so add to them rather than
write them again. Those here are from JAX 0.10.2.
"""

from pathlib import Path
from typing import Any

import jax
import jax.extend.mlir
import jax.interpreters.mlir
import jax.numpy as jnp
import numpy as np

HERE = Path(__file__).parent
VECTOR = np.zeros(3, np.float32)


def step(state: Any, unused: Any, x: Any, *, gain: Any) -> Any:
    with jax.named_scope("filter"):
        level = jax.lax.platform_dependent(state["level"], cpu=jnp.negative, default=foreign)
    return {"state": {"level": level + x}, "outputs": (x * gain, jax.lax.erf(x))}


def foreign(x: Any) -> Any:
    return jax.ffi.ffi_call("only_on_a_gpu", jax.typeof(x))(x)


def policy(observation: Any, gain: Any) -> Any:
    return {"action": observation * gain}


def main() -> None:
    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
    text = (HERE / "modules/pretty.mlir").read_text()
    for version in "0.15.0", "1.15.0":
        artifact = jax.extend.mlir.serialize_portable_artifact(text, version)
        (HERE / f"modules/{version}.mlirbc").write_bytes(artifact)
    context = jax.interpreters.mlir.make_ir_context()
    generic = jax.extend.mlir.deserialize_portable_artifact(artifact, context).operation.get_asm(
        print_generic_op_form=True
    )
    (HERE / "modules/generic.mlir").write_text(generic)

    exported = jax.export.export(
        jax.jit(step, donate_argnums=0),
        platforms=["cuda", "cpu"],
        disabled_checks=[jax.export.DisabledSafetyCheck.custom_call("only_on_a_gpu")],
    )({"level": VECTOR, "spare": [np.int8(0)]}, jax.random.key(0), VECTOR, gain=np.float32(0))
    (HERE / "modules/step.jax").write_bytes(exported.serialize())
    exported = jax.export.export(jax.jit(policy))(VECTOR, np.float32(0))
    (HERE.parent / "cmake/policy.jax").write_bytes(exported.serialize())
    exported = jax.export.export(jax.jit(jnp.negative))(VECTOR)
    (HERE / "modules/derivatives.jax").write_bytes(exported.serialize(vjp_order=2))


if __name__ == "__main__":
    main()
