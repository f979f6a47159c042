"""Writes the two modules of a trajectory problem: a cart swings its pole up, with least effort."""

from pathlib import Path

import hlo2cpp
import jax
import jax.numpy as jnp

KNOTS, SECONDS, GRAVITY = 61, 2.5, 9.81
CART_MASS, POLE_MASS, POLE_LENGTH = 1.0, 0.3, 0.5
STEP = SECONDS / (KNOTS - 1)


def rate(knot: jax.Array) -> jax.Array:
    """A knot is the cart's position, the pole's angle from hanging, their rates, and a force."""
    _, angle, speed, spin, force = knot
    sin, cos = jnp.sin(angle), jnp.cos(angle)
    push = force + POLE_MASS * sin * (POLE_LENGTH * spin**2 + GRAVITY * cos)
    acceleration = push / (CART_MASS + POLE_MASS * sin**2)
    turn = -(acceleration * cos + GRAVITY * sin) / POLE_LENGTH
    return jnp.stack([speed, spin, acceleration, turn])


def defects(x: jax.Array) -> jax.Array:
    """How far each knot is from where the trapezoidal rule takes the last."""
    knots = x.reshape(KNOTS, 5)
    rates = jax.vmap(rate)(knots)
    return (knots[1:, :4] - knots[:-1, :4] - STEP / 2 * (rates[1:] + rates[:-1])).ravel()


def effort(x: jax.Array) -> jax.Array:
    return STEP * jnp.sum(x.reshape(KNOTS, 5)[:, 4] ** 2)


def evaluate(x: jax.Array) -> dict[str, jax.Array]:
    cost, gradient = jax.value_and_grad(effort)(x)
    jacobian = jax.jacfwd(defects)(x)
    return {"cost": cost, "gradient": gradient, "defects": defects(x), "jacobian": jacobian}


def curvature(x: jax.Array, cost_weight: jax.Array, multipliers: jax.Array) -> dict[str, jax.Array]:
    """IPOPT takes one triangle of the Lagrangian's Hessian."""
    hessian = jax.hessian(lambda x: cost_weight * effort(x) + multipliers @ defects(x))(x)
    return {"hessian": jnp.tril(hessian)}


if __name__ == "__main__":
    jax.config.update("jax_enable_x64", True)
    folder = Path(__file__).parent
    x, weight, multipliers = (
        jax.ShapeDtypeStruct(shape, jnp.float64) for shape in ([KNOTS * 5], [], [(KNOTS - 1) * 4])
    )
    hlo2cpp.export(evaluate, x, path=folder / "evaluate.hlo")
    hlo2cpp.export(curvature, x, weight, multipliers, path=folder / "curvature.hlo")
