"""Writes heat.hlo: steps of the heat equation on a plate that is shared among a grid of ranks.

The plate's rim is held at zero.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import jax.numpy as jnp
from jax import lax

RATE, STEPS = 0.2, 50


def from_neighbour(edge: jax.Array, axis: str, side: int) -> jax.Array:
    """The edge of the rank before or after this one. A rank on the rim gets zeros."""
    count = lax.axis_size(axis)
    pairs = [(i + side, i) for i in range(count) if 0 <= i + side < count]
    return lax.ppermute(edge, axis, pairs) if pairs else jnp.zeros_like(edge)


def step(u: jax.Array) -> jax.Array:
    north, south = from_neighbour(u[-1:], "y", -1), from_neighbour(u[:1], "y", 1)
    west, east = from_neighbour(u[:, -1:], "x", -1), from_neighbour(u[:, :1], "x", 1)
    # This needs no halo, so it is computed while those travel.
    p = jnp.pad(u, 1)
    new = u + RATE * (p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] - 4 * u)
    new = new.at[:1].add(RATE * north).at[-1:].add(RATE * south)
    return new.at[:, :1].add(RATE * west).at[:, -1:].add(RATE * east)


def solver(mesh: jax.sharding.Mesh) -> Callable[..., Any]:
    tiles = jax.P("y", "x")

    @jax.shard_map(
        mesh=mesh, in_specs=tiles, out_specs={"u": tiles, "heat": jax.P(), "peak": jax.P()}
    )
    def diffuse(u: jax.Array) -> dict[str, jax.Array]:
        u = lax.fori_loop(0, STEPS, lambda _, u: step(u), u)
        return {
            "u": u,
            "heat": lax.psum(u.sum(), ("y", "x")),
            "peak": lax.pmax(u.max(), ("y", "x")),
        }

    return diffuse


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ranks", type=int, nargs=2, default=(2, 2), help="rows and columns")
    parser.add_argument("--tile", type=int, default=256, help="the side of one rank's part")
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("heat.hlo"))
    options = parser.parse_args()
    rows, columns = options.ranks
    jax.config.update("jax_num_cpu_devices", rows * columns)
    mesh = jax.make_mesh((rows, columns), ("y", "x"), devices=jax.devices("cpu"))
    plate = jax.ShapeDtypeStruct(
        (rows * options.tile, columns * options.tile),
        jnp.float32,
        sharding=jax.NamedSharding(mesh, jax.P("y", "x")),
    )
    hlo2cpp.export(solver(mesh), plate, donate="u", path=options.output)
