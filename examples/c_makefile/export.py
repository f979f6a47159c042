"""Writes fit_line.hlo: the straight line that best fits some points."""

from pathlib import Path

import jax
import jax.numpy as jnp

POINTS = 100


def fit_line(x: jax.Array, y: jax.Array) -> jax.Array:
    """Returns the slope and the intercept."""
    dx, dy = x - x.mean(), y - y.mean()
    slope = (dx @ dy) / (dx @ dx)
    return jnp.stack([slope, y.mean() - slope * x.mean()])


if __name__ == "__main__":
    text = jax.jit(fit_line).lower(jnp.zeros(POINTS), jnp.zeros(POINTS)).as_text("hlo")
    Path(__file__).with_name("fit_line.hlo").write_text(text.rstrip() + "\n")
