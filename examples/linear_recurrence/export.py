"""Writes linear_recurrence.hlo: the parallel scan at the heart of state-space models."""

from pathlib import Path

import jax
import jax.numpy as jnp

STEPS, CHANNELS = 128, 64

Affine = tuple[jax.Array, jax.Array]


def linear_recurrence(decay: jax.Array, drive: jax.Array) -> jax.Array:
    """Returns each state[t] = decay[t] * state[t - 1] + drive[t], starting from zero."""

    def compose(first: Affine, second: Affine) -> Affine:
        return second[0] * first[0], second[0] * first[1] + second[1]

    return jax.lax.associative_scan(compose, (decay, drive))[1]


if __name__ == "__main__":
    series = jax.ShapeDtypeStruct((STEPS, CHANNELS), jnp.float32)
    text = jax.jit(linear_recurrence).lower(series, series).as_text("hlo")
    Path(__file__).with_name("linear_recurrence.hlo").write_text(text.rstrip() + "\n")
