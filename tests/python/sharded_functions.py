"""Exports sharded functions into a folder. JAX needs a process of its own for four devices."""

import sys
from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import P, lax

jax.config.update("jax_num_cpu_devices", 4)
# A rank is a position in the mesh, and not a device's number.
MESH = jax.sharding.Mesh(np.array(jax.devices("cpu"))[[2, 0, 3, 1]].reshape(2, 2), ("r", "c"))


def placed(spec: P, *shape: int) -> jax.Array:
    values = np.random.default_rng(shape).normal(size=shape).astype(np.float32)
    return jax.device_put(values, jax.NamedSharding(MESH, spec))


@jax.shard_map(mesh=MESH, in_specs=P("c", "r"), out_specs=P("c", "r"))
def by_hand(x: jax.Array) -> list[jax.Array]:
    return [
        lax.all_gather(x, ("c", "r"), axis=1, tiled=True),
        lax.psum_scatter(x, "r", scatter_dimension=1, tiled=True),
        lax.all_to_all(x, "c", 1, 0, tiled=True),
        lax.ppermute(x, "c", [(0, 1)]) + lax.axis_index("r"),
        x + lax.psum(x.astype(jnp.bfloat16), ("r", "c")).astype(x.dtype),
        x - lax.pmax(x, "c"),
    ]


def train(w: jax.Array, x: jax.Array, unused: float) -> dict[str, Any]:
    loss, gradient = jax.value_and_grad(lambda w: jnp.tanh(x @ w).var())(w)
    return {"w": w - gradient, "loss": loss, "parts": by_hand(x)}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    jax.config.update("jax_compilation_cache_dir", str(folder / "cache"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    w, x = placed(P(None, "r"), 12, 10), placed(P("c", "r"), 14, 12)
    hlo2cpp.export(train, w, x, 1.0, donate="w", path=folder / "train.hlo")
    np.save(folder / "x.npy", x)

    def count(total: jax.Array, x: jax.Array) -> dict[str, jax.Array]:
        return {"total": total + x}

    for _ in range(2):  # JAX's cache must not stand in for the partitioner.
        hlo2cpp.export(count, jnp.zeros_like(x), x, state="total", path=folder / "count.hlo")
    with pytest.raises(ValueError, match="'total' is split among the ranks"):
        hlo2cpp.export(count, x, x, state="total", path=folder / "refused.hlo")
    with pytest.raises(ValueError, match="one file of weights cannot hold it"):
        weights = folder / "refused.safetensors"
        hlo2cpp.export(count, x, x, freeze="x", weights_path=weights, path=folder / "refused.hlo")
    with pytest.raises(ValueError, match="cannot have dynamic shapes"):
        hlo2cpp.export(count, x, x, dynamic_shapes={"x": "n, _"}, path=folder / "refused.hlo")
