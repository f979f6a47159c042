"""Writes balance.hlo: an optimal controller for a pole on a cart, designed from their physics."""

from pathlib import Path

import jax
import jax.numpy as jnp

PERIOD, GRAVITY, MOST_FORCE = 0.001, 9.81, 30.0


def step(plant: jax.Array, state: jax.Array, force: jax.Array) -> jax.Array:
    """The next position, speed, angle and spin."""
    cart_mass, pole_mass, length = plant
    _, speed, angle, spin = state
    sin, cos = jnp.sin(angle), jnp.cos(angle)
    push = force + pole_mass * sin * (length * spin**2 - GRAVITY * cos)
    acceleration = push / (cart_mass + pole_mass * sin**2)
    turn = (GRAVITY * sin - acceleration * cos) / length
    return state + PERIOD * jnp.stack([speed, acceleration, spin, turn])


def balance(plant: jax.Array, state: jax.Array) -> jax.Array:
    """All but the last line depends on the plant alone, so binding it leaves a run just that."""
    a, b = jax.jacfwd(step, argnums=(1, 2))(plant, jnp.zeros(4), 0.0)
    state_cost = jnp.diag(jnp.array([100.0, 1.0, 100.0, 1.0]))

    def gain(cost: jax.Array) -> jax.Array:
        return b @ cost @ a / (1 + b @ cost @ b)

    def riccati(_: int, cost: jax.Array) -> jax.Array:
        return state_cost + a.T @ cost @ (a - jnp.outer(b, gain(cost)))

    feedback = gain(jax.lax.fori_loop(0, 5000, riccati, state_cost))
    return jnp.clip(-feedback @ state, -MOST_FORCE, MOST_FORCE)


if __name__ == "__main__":
    text = jax.jit(balance).lower(jnp.zeros(3), jnp.zeros(4)).as_text("hlo")
    Path(__file__).with_name("balance.hlo").write_text(text.rstrip() + "\n")
