"""Writes the modules and weights that the tests of embedding and the manual's snippets use."""

from pathlib import Path
from typing import Any, NamedTuple

import hlo2cpp
import jax
import jax.numpy as jnp
import ml_dtypes
import numpy as np
import safetensors.numpy

HERE = Path(__file__).parent


def net(params: dict[str, Any], x: jax.Array) -> jax.Array:
    kernel = params["dense"]["kernel"] * jnp.exp(params["log_gain"])
    return jnp.tanh(x @ kernel + params["dense"]["bias"])


def meter(x: jax.Array) -> jax.Array:
    median = jax.ffi.ffi_call("median", jax.ShapeDtypeStruct((), x.dtype))
    return x - median(x)


class Body(NamedTuple):
    position: jax.Array
    velocity: jax.Array


class World(NamedTuple):
    bodies: list[Body]
    time: jax.Array


def start(height: float) -> dict[str, Any]:
    bodies = [Body(jnp.array([i, 0, height + i]), jnp.zeros(3)) for i in range(16)]
    return {"world": World(bodies, jnp.zeros(()))}


def step(world: World, gravity: jax.Array) -> dict[str, Any]:
    bodies = [Body(x + 0.01 * v, v + 0.01 * gravity) for x, v in world.bodies]
    return {"world": World(bodies, world.time + 0.01), "lowest": bodies[0].position[2]}


def export_simulator(folder: Path) -> None:
    functions = {"start": (start, 1.0), "step": (step, start(1.0)["world"], jnp.zeros(3))}
    hlo2cpp.export(functions, path=folder, donate="world")


def write_module(function: Any, *arguments: Any) -> None:
    text = jax.jit(function).lower(*arguments).as_text("hlo")
    (HERE / f"{function.__name__}.hlo").write_text(text.rstrip() + "\n")


def write_net() -> None:
    random = np.random.default_rng(0)
    kernel, bias, log_gain = (
        random.normal(0, 0.2, shape).astype(np.float32) for shape in ((32, 24), 24, 24)
    )
    params = {"dense": {"kernel": kernel, "bias": bias}, "log_gain": log_gain}
    x = (np.arange(16 * 32, dtype=np.float32) % 7 - 3).reshape(16, 32)
    write_module(net, params, x)
    print("The last results of net:", jax.jit(net)(params, x)[-1, -3:])

    # In Fortran order, and big-endian.
    oddly_stored = {"dense/kernel": np.asfortranarray(kernel), "dense/bias": bias.astype(">f4")}
    np.savez_compressed(HERE / "net.npz", log_gain=log_gain, **oddly_stored)
    tensors = {"dense.kernel": kernel, "dense.bias": bias, "log_gain": log_gain}
    safetensors.numpy.save_file(tensors, HERE / "net.safetensors", metadata={"steps": "[1, 2}"})


def write_every_type() -> None:
    """Each array is named after its type, and holds 1, 0 and 1."""
    types = {"pred": bool, "c64": np.complex64, "bf16": ml_dtypes.bfloat16}
    types |= {f"f{bits}": f"float{bits}" for bits in (16, 32, 64)}
    types |= {f"s{bits}": f"int{bits}" for bits in (8, 16, 32, 64)}
    types |= {f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)}
    types |= {"f8e4m3fn": ml_dtypes.float8_e4m3fn, "f8e5m2": ml_dtypes.float8_e5m2}
    arrays = {name: np.array([1, 0, 1], dtype) for name, dtype in types.items()}
    safetensors.numpy.save_file(arrays, HERE / "types.safetensors")
    others = {"c128": np.complex128, "s4": ml_dtypes.int4, "u2": ml_dtypes.uint2}
    arrays |= {name: np.array([1, 0, 1], dtype) for name, dtype in others.items()}
    np.savez(HERE / "types.npz", **arrays)


if __name__ == "__main__":
    write_net()
    write_module(meter, np.zeros(5, np.float32))
    write_every_type()
    export_simulator(HERE)
    for examples in "start.npz", "step.npz":
        (HERE / examples).unlink()
