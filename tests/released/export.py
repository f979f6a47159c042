"""Wrote the files in exported/, with the package of release 0.1.0 and JAX 0.10.2.

They stand for what users have checked in, so add to them rather than write them again.
"""

from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import jax.numpy as jnp
import numpy as np

HERE = Path(__file__).parent
NARROW_TYPES = "bfloat16 float16 float8_e4m3fn float8_e5m2 int4 uint8 bool"


def step(params: Any, state: Any, key: Any, narrow: Any, z: Any, rate: float, unused: int) -> Any:
    dense = params["dense"]
    hidden = jnp.tanh(state @ dense["kernel"].astype(jnp.float32) + dense["λ"][0]) * params["gain"]
    _, sums = jax.lax.scan(lambda total, x: (total + x, total), 0.0, jnp.sort(hidden))
    return {
        "state": state + rate * sums,
        "outputs": (jax.random.bits(key, (2,)), z * z),
        "narrow": {name: array[::-1] for name, array in narrow.items()},
    }


def main() -> None:
    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
    kernel = jnp.sin(jnp.arange(9.0)).reshape(3, 3).astype(jnp.bfloat16)
    params = {"dense": {"kernel": kernel, "λ": [np.float32([3, 2, 1]) / 8]}, "gain": np.int8(3)}
    narrow = {name: jnp.arange(3).astype(name) for name in NARROW_TYPES.split()}
    examples = params, jnp.arange(3.0), jax.random.key(7), narrow, np.complex64(1 + 2j), 0.5, 0
    function = jax.jit(step, donate_argnames="state")
    folder = HERE / "exported"
    folder.mkdir(exist_ok=True)
    hlo2cpp.export(
        function,
        *examples,
        path=folder / "step.hlo",
        freeze="params",
        weights_path=folder / "step.safetensors",
    )


if __name__ == "__main__":
    main()
