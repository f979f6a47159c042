"""Programs of the kind that people embed: loops of many ops on arrays of a few elements."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from benchmarks.harness import Program

TIME_STEP = 0.01


def kalman_filter(motion: Array, sensor: Array, readings: Array) -> Array:
    """Tracks six states from three measurements. kalman_eigen.cc does the same."""

    def step(belief: tuple[Array, Array], reading: Array) -> tuple[tuple[Array, Array], Array]:
        mean = motion @ belief[0]
        covariance = motion @ belief[1] @ motion.T + 0.01 * jnp.eye(6)
        seen = sensor @ covariance
        factor = jax.scipy.linalg.cho_factor(seen @ sensor.T + 0.1 * jnp.eye(3), lower=True)
        gain = jax.scipy.linalg.cho_solve(factor, seen).T
        mean += gain @ (reading - sensor @ mean)
        return (mean, covariance - gain @ seen), mean

    return jax.lax.scan(step, (jnp.zeros(6), jnp.eye(6)), readings)[1]


def tumbling_body(inertia: Array, spin: Array) -> Array:
    """The attitude of a free rigid body after 200 Runge-Kutta steps."""

    def rate(state: Array) -> Array:
        real, vector, omega = state[:1], state[1:4], state[4:]
        turning = jnp.concatenate(
            [-(vector @ omega)[None], real * omega + jnp.cross(vector, omega)]
        )
        return jnp.concatenate([turning / 2, jnp.cross(inertia * omega, omega) / inertia])

    def step(_: int, state: Array) -> Array:
        a = rate(state)
        b = rate(state + TIME_STEP / 2 * a)
        c = rate(state + TIME_STEP / 2 * b)
        d = rate(state + TIME_STEP * c)
        return state + TIME_STEP / 6 * (a + 2 * b + 2 * c + d)

    return jax.lax.fori_loop(0, 200, step, jnp.concatenate([jnp.eye(4)[0], spin]))


def ladder_filter(cutoff: Array, samples: Array) -> Array:
    """Four one-pole stages with saturating feedback, over a block of audio."""

    def step(stages: Array, sample: Array) -> tuple[Array, Array]:
        inputs = jnp.concatenate([jnp.tanh(sample - 2 * stages[3:]), stages[:3]])
        stages += cutoff * (inputs - stages)
        return stages, stages[3]

    return jax.lax.scan(step, jnp.zeros(4), samples)[1]


def recurrent_policy(recurrence: Array, readout: Array, state: Array) -> Array:
    """Twenty steps of a recurrent network of 32 units."""

    def step(hidden: Array, _: None) -> tuple[Array, Array]:
        hidden = jnp.tanh(hidden @ recurrence)
        return hidden, hidden @ readout

    return jax.lax.scan(step, state, length=20)[1]


def negation(x: Array) -> Array:
    return -x


def programs() -> list[Program]:
    random = np.random.default_rng(0)

    def normal(deviation: float, *sizes: int) -> np.ndarray:
        return np.asarray(random.normal(0, deviation, sizes), np.float32)

    motion = (0.99 * np.eye(6) + TIME_STEP * np.eye(6, k=3)).astype(np.float32)
    return [
        Program("One negation: the cost of a call", negation, [normal(1, 1)]),
        Program(
            "Kalman filter, 100 steps", kalman_filter, [motion, normal(1, 3, 6), normal(1, 100, 3)]
        ),
        Program("Rigid body, 200 steps", tumbling_body, [1 + normal(0.2, 3), normal(1, 3)]),
        Program(
            "Ladder filter, 256 samples", ladder_filter, [0.2 + normal(0.01, 1), normal(1, 256)]
        ),
        Program(
            "Recurrent policy, 20 steps",
            recurrent_policy,
            [normal(0.17, 32, 32), normal(1, 32, 8), normal(1, 32)],
        ),
    ]
