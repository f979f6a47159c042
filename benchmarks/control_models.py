"""Models whose derivatives a controller needs, each written once for JAX and for CasADi.

`xp` is `jax.numpy`, or NumPy on arrays of CasADi's scalars.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

Array = Any
Namespace = Any
Function = Callable[[Namespace, Array], Array]

GRAVITY = 9.81
TIME_STEP = 0.02


def runge_kutta(rate: Function, xp: Namespace, state: Array) -> Array:
    a = rate(xp, state)
    b = rate(xp, state + TIME_STEP / 2 * a)
    c = rate(xp, state + TIME_STEP / 2 * b)
    d = rate(xp, state + TIME_STEP * c)
    return state + TIME_STEP / 6 * (a + 2 * b + 2 * c + d)


def spring_chain(xp: Namespace, state: Array) -> Array:
    """Masses in a line between two walls, on springs that stiffen."""
    position, velocity = xp.split(state, 2)
    wall = xp.zeros(1)
    stretch = xp.concatenate([position, wall]) - xp.concatenate([wall, position])
    tension = 40 * stretch + 15 * stretch * stretch * stretch
    return xp.concatenate([velocity, tension[1:] - tension[:-1] - 0.1 * velocity])


def hanging_chain(xp: Namespace, state: Array) -> Array:
    """Masses in space, of which the first hangs from the origin."""
    position, velocity = (half.reshape(-1, 3) for half in xp.split(state, 2))
    zero = xp.zeros((1, 3))
    span = position - xp.concatenate([zero, position[:-1]])
    length = xp.sqrt((span * span).sum(axis=1, keepdims=True))
    pull = 30 * (1 - 0.1 / length) * span
    acceleration = xp.concatenate([pull[1:], zero]) - pull - np.array([0, 0, GRAVITY])
    return xp.concatenate([velocity.ravel(), acceleration.ravel()])


def cart_pole(xp: Namespace, state: Array, force: Array) -> Array:
    """The rates of a batch of states."""
    _, angle, speed, spin = state.T
    sine, cosine = xp.sin(angle), xp.cos(angle)
    acceleration = (force + 0.3 * sine * (0.5 * spin * spin + GRAVITY * cosine)) / (
        1 + 0.3 * sine * sine
    )
    return xp.stack([speed, spin, acceleration, -2 * (acceleration * cosine + GRAVITY * sine)], 1)


def collocation(xp: Namespace, knots: Array) -> Array:
    """The Hermite-Simpson defects of a cart-pole, whose state and force are given at each knot."""
    state, force = knots.reshape(-1, 5)[:, :4], knots.reshape(-1, 5)[:, 4]
    rate = cart_pole(xp, state, force)
    middle = (state[:-1] + state[1:]) / 2 + TIME_STEP / 8 * (rate[:-1] - rate[1:])
    middle_rate = cart_pole(xp, middle, (force[:-1] + force[1:]) / 2)
    return (
        state[1:] - state[:-1] - TIME_STEP / 6 * (rate[:-1] + 4 * middle_rate + rate[1:])
    ).ravel()


def cross(xp: Namespace, a: Array, b: Array) -> Array:
    return xp.stack([a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))])


def quadrotor(xp: Namespace, inputs: Array) -> Array:
    """A rigid body's position, quaternion, velocity and spin, and four thrusts that stay."""
    _, real, vector, velocity, spin, thrust = xp.split(inputs, [3, 4, 7, 10, 13])
    inertia = np.array([0.011, 0.012, 0.02])
    arms = np.array([[0, 0.2, 0, -0.2], [-0.2, 0, 0.2, 0], [0.02, -0.02, 0.02, -0.02]])
    lift = np.array([0, 0, 1.25]) * thrust.sum()
    turned = lift + 2 * cross(xp, vector, cross(xp, vector, lift) + real * lift)
    return xp.concatenate(
        [
            velocity,
            -(vector * spin).sum(keepdims=True) / 2,
            (real * spin + cross(xp, vector, spin)) / 2,
            turned - np.array([0, 0, GRAVITY]),
            (arms @ thrust - cross(xp, spin, inertia * spin)) / inertia,
            xp.zeros(4),
        ]
    )


def robot_arm(xp: Namespace, inputs: Array) -> Array:
    """The torques of a serial arm, by recursive Newton-Euler. Its joints turn about z."""
    angle, speed, acceleration = xp.split(inputs, 3)
    random = np.random.default_rng(1)
    axis = np.array([0.0, 0.0, 1.0])
    spin, spin_rate, linear = xp.zeros(3), xp.zeros(3), GRAVITY * axis
    links = []
    for joint in range(len(angle)):
        sine, cosine = xp.sin(angle[joint]), xp.cos(angle[joint])
        turn = cosine * np.diag([1.0, 1, 0]) + sine * np.cross(np.eye(3), axis) + np.diag(axis)
        rotation = np.array([[1, 0, 0], [0, 0, (-1) ** joint], [0, -((-1) ** joint), 0]]) @ turn
        offset, centre = random.uniform(0.1, 0.3, 3) * [1, joint % 2, 0], random.normal(0, 0.1, 3)
        inertia = np.diag(random.uniform(0.01, 0.05, 3))

        def at(point: Array, origin: Array, spin: Array, spin_rate: Array) -> Array:
            return origin + cross(xp, spin_rate, point) + cross(xp, spin, cross(xp, spin, point))

        linear = rotation.T @ at(offset, linear, spin, spin_rate)
        inherited, own = rotation.T @ spin, speed[joint] * axis
        spin_rate = rotation.T @ spin_rate + acceleration[joint] * axis + cross(xp, inherited, own)
        spin = inherited + own
        force = random.uniform(1, 4) * at(centre, linear, spin, spin_rate)
        moment = inertia @ spin_rate + cross(xp, spin, inertia @ spin) + cross(xp, centre, force)
        links.append((rotation, offset, force, moment))

    force, moment, torques = xp.zeros(3), xp.zeros(3), []
    for rotation, offset, own_force, own_moment in reversed(links):
        force, moment = force + own_force, moment + own_moment
        torques.append(moment[2])
        force = rotation @ force
        moment = rotation @ moment + cross(xp, offset, force)
    return xp.stack(torques[::-1])


def rosenbrock(xp: Namespace, x: Array) -> Array:
    valley, distance = x[1:] - x[:-1] * x[:-1], 1 - x[:-1]
    return (100 * valley * valley + distance * distance).sum()


def elastic_curve(xp: Namespace, points: Array) -> Array:
    """The energy of a curve in the plane, from each edge's stretch and each corner's bend."""
    edge = points.reshape(-1, 2)[1:] - points.reshape(-1, 2)[:-1]
    length = xp.sqrt((edge * edge).sum(axis=1))
    cosine = (edge[1:] * edge[:-1]).sum(axis=1) / (length[1:] * length[:-1])
    return (50 * (length - 1) * (length - 1)).sum() + (1 - cosine).sum()


@dataclass(frozen=True)
class Model:
    label: str
    function: Function
    variables: int
    order: int = 1  # 1 for the Jacobian, and 2 for the Hessian.


MODELS = {
    "springs": Model("Chain of springs", spring_chain, 40),
    "springs_rk4": Model("Its Runge-Kutta step", partial(runge_kutta, spring_chain), 40),
    "hanging": Model("Hanging chain in space", hanging_chain, 60),
    "hanging_rk4": Model("Its Runge-Kutta step", partial(runge_kutta, hanging_chain), 30),
    "collocation": Model("Collocation of a cart-pole", collocation, 100),
    "quadrotor": Model("Quadrotor", quadrotor, 17),
    "quadrotor_rk4": Model("Its Runge-Kutta step", partial(runge_kutta, quadrotor), 17),
    "arm": Model("Robot arm of 7 joints", robot_arm, 21),
    "rosenbrock": Model("Hessian of Rosenbrock's function", rosenbrock, 50, order=2),
    "curve": Model("Hessian of an elastic curve", elastic_curve, 40, order=2),
}

# One problem over longer and longer horizons.
HORIZONS = {
    f"collocation_{knots}": Model(f"{knots} knots", collocation, 5 * knots)
    for knots in (20, 200, 2000)
}
