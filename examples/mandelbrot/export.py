"""Writes mandelbrot.hlo, which draws a view of the Mandelbrot set."""

from pathlib import Path

import jax
import jax.numpy as jnp

HEIGHT, WIDTH = 720, 960
STEPS = 128
ESCAPE_SQUARED = 256.0

Orbit = tuple[jax.Array, jax.Array, jax.Array]


def mandelbrot(center_x: jax.Array, center_y: jax.Array, width: jax.Array) -> jax.Array:
    """Returns RGB pixels, black inside the set."""
    pixel = width / WIDTH
    real = center_x + (jnp.arange(WIDTH, dtype=jnp.float32) - WIDTH / 2)[None, :] * pixel
    imag = center_y - (jnp.arange(HEIGHT, dtype=jnp.float32) - HEIGHT / 2)[:, None] * pixel

    def step(_: int, orbit: Orbit) -> Orbit:
        x, y, count = orbit
        xx, yy = x * x, y * y
        bounded = xx + yy < ESCAPE_SQUARED
        return (
            jax.lax.select(bounded, xx - yy + real, x),
            jax.lax.select(bounded, 2 * x * y + imag, y),
            count + bounded,
        )

    zeros = jnp.zeros((HEIGHT, WIDTH), jnp.float32)
    x, y, count = jax.lax.fori_loop(0, STEPS, step, (zeros, zeros, zeros))

    # How far an orbit overshot gives the fraction of a step, which smooths the bands.
    smooth = count + 3 - jnp.log2(jnp.log2(jnp.maximum(x * x + y * y, ESCAPE_SQUARED)))
    phases = jnp.array([3.0, 3.6, 4.0])
    colour = 127.5 + 127.5 * jnp.cos(0.15 * smooth[..., None] + phases)
    return (colour * (count < STEPS)[..., None]).astype(jnp.uint8)


if __name__ == "__main__":
    scalar = jax.ShapeDtypeStruct((), jnp.float32)
    text = jax.jit(mandelbrot).lower(scalar, scalar, scalar).as_text("hlo")
    Path(__file__).with_name("mandelbrot.hlo").write_text(text.rstrip() + "\n")
