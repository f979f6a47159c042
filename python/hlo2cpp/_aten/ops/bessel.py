"""The Bessel and Airy functions that JAX lacks.

Each is split into its singular or oscillating part, which is elementary, and a smooth part. That
becomes a Chebyshev series, through values found by quadrature, while the op is translated.
"""

import math
from collections.abc import Callable

import jax.numpy as jnp
import numpy as np
import torch
from jax import Array
from jax.scipy import special

from hlo2cpp._aten.op import Entry, Table, cast, where

_DEGREE = 32  # Which brings the results within 1e-13.


def _exact_scaled_k(order: float, z: np.ndarray) -> np.ndarray:
    """exp(z) K, by the trapezoidal rule on DLMF 10.32.8, in the logarithm of its variable."""
    step = 0.2
    u = np.exp(np.arange(-80, 4, step))[:, None]
    integral = step * (np.exp(-u) * u * (u + u * u / (2 * z)) ** (order - 0.5)).sum(0)
    return np.sqrt(np.pi / (2 * z)) * integral / math.gamma(order + 0.5)


def _exact_scaled_hankel(order: float, x: np.ndarray) -> np.ndarray:
    """exp(-ix) (J + iY)."""
    return 2 / np.pi * (-1j) ** (order + 1) * _exact_scaled_k(order, -1j * x)


def _exact_hankel(order: float, x: np.ndarray) -> np.ndarray:
    return np.exp(1j * x) * _exact_scaled_hankel(order, x)


def _eager(function: Callable[..., torch.Tensor], x: np.ndarray) -> np.ndarray:
    return function(torch.from_numpy(x)).numpy()


def _series(
    function: Callable[[np.ndarray], np.ndarray], low: float, high: float, x: Array
) -> Array:
    coefficients = np.polynomial.Chebyshev.interpolate(function, _DEGREE, [low, high]).coef
    t = (2 * x - (low + high)) / (high - low)
    last = earlier = jnp.zeros_like(t)
    for coefficient in coefficients[:0:-1]:  # Clenshaw's recurrence.
        last, earlier = 2 * t * last - earlier + coefficient, last
    return t * last - earlier + coefficients[0]


def _far_hankel(order: float, x: Array) -> Array:
    """J + iY, from 8 up."""
    amplitude = _series(lambda t: _exact_scaled_hankel(order, 1 / t) / np.sqrt(t), 0, 1 / 8, 1 / x)
    return amplitude * (jnp.cos(x) + 1j * jnp.sin(x)) / jnp.sqrt(x)


def _far_scaled_k(order: float, x: Array) -> Array:
    """exp(x) K, from 2 up."""
    return _series(
        lambda t: _exact_scaled_k(order, 1 / t) / np.sqrt(t), 0, 1 / 2, 1 / x
    ) / jnp.sqrt(x)


def j(n: int, x: Array) -> Array:
    near = x**n * _series(lambda x: _exact_hankel(n, x).real / x**n, 0, 8, abs(x))
    return where(abs(x) < 8, near, jnp.sign(x) ** n * _far_hankel(n, abs(x)).real)


def y(n: int, x: Array) -> Array:
    def smooth(x: np.ndarray) -> np.ndarray:
        hankel = _exact_hankel(n, x)
        return x**n * (hankel.imag - 2 / np.pi * np.log(x) * hankel.real)

    near = _series(smooth, 0, 8, x) / x**n + 2 / np.pi * jnp.log(x) * j(n, x)
    return where(x == 0, -np.inf, where(x < 8, near, _far_hankel(n, x).imag))


def scaled_k(n: int, x: Array) -> Array:
    def smooth(x: np.ndarray) -> np.ndarray:
        singular = np.log(x) * (_eager(torch.special.i1, x) if n else -np.i0(x))
        return x**n * (np.exp(-x) * _exact_scaled_k(n, x) - singular)

    singular = jnp.log(x) * (special.i1(x) if n else -special.i0(x))
    near = (_series(smooth, 0, 2, x) / x**n + singular) * jnp.exp(x)
    return where(x == 0, np.inf, where(x < 2, near, _far_scaled_k(n, x)))


def airy(x: Array) -> Array:
    z, root = 2 / 3 * abs(x) ** 1.5, jnp.sqrt(abs(x) / 3)
    decaying = root / np.pi * jnp.exp(-z) * _far_scaled_k(1 / 3, z)
    oscillating = root * (np.exp(1j * np.pi / 6) * _far_hankel(1 / 3, z)).real
    near = _series(lambda x: _eager(torch.special.airy_ai, x), -5.5, 2.5, x)
    return where(x > 2.5, decaying, where(x < -5.5, oscillating, near))


def _in_f64(function: Callable[..., Array], *order: int) -> Entry:
    return lambda op, x: function(*order, cast(x, np.float64))


OPS: Table = {
    **{f"special_bessel_j{n}": _in_f64(j, n) for n in (0, 1)},
    **{f"special_bessel_y{n}": _in_f64(y, n) for n in (0, 1)},
    **{f"special_scaled_modified_bessel_k{n}": _in_f64(scaled_k, n) for n in (0, 1)},
    **{
        f"special_modified_bessel_k{n}": _in_f64(lambda n, x: scaled_k(n, x) * jnp.exp(-x), n)
        for n in (0, 1)
    },
    "special_airy_ai": _in_f64(airy),
}
