"""The functions of `torch.special`."""

from collections.abc import Callable

import jax.numpy as jnp
from jax import Array, lax
from jax.scipy import special

from hlo2cpp._aten.op import Entry, Op, Table, cast, promoted, where


def digamma(x: Array) -> Array:
    return where(x == 0, -1 / x, lax.digamma(x))


def polygamma(op: Op, n: int, x: Array) -> Array:
    x = op.promote(x)
    if n == 0:
        return digamma(x)
    if n == 1:  # By reflection, as in PyTorch, where rounding makes the poles finite.
        series = zeta(2.0, where(x < 0.5, 1 - x, x))
        return where(x < 0.5, (jnp.pi / jnp.sin(jnp.pi * x)) ** 2 - series, series)
    return (-1) ** (n + 1) * special.gamma(n + 1.0) * zeta(n + 1.0, x)


def zeta(x: Array | float, q: Array) -> Array:
    """JAX's series holds only for positive `q`, so the terms before that are summed here."""
    x, q = jnp.broadcast_arrays(cast(x, jnp.float64), cast(q, jnp.float64))
    is_pole = (q <= 0) & (q == jnp.floor(q))

    def add_term(state: tuple[Array, Array]) -> tuple[Array, Array]:
        total, q = state
        return where(q < 0, total + q**-x, total), where(q < 0, q + 1, q)

    start = jnp.zeros_like(q), where(is_pole, 1, q)
    total, q = lax.while_loop(lambda state: (state[1] < 0).any(), add_term, start)
    return where(x < 1, jnp.nan, where(is_pole | (x == 1), jnp.inf, total + special.zeta(x, q)))


def erfcx(x: Array) -> Array:
    """Where `erfc` would underflow, this takes the asymptotic series."""
    x = x.astype(jnp.float64)
    series = jnp.polyval(jnp.array([-945.0, 105, -15, 3, -1, 1]), 0.5 / (x * x))
    return where(x < 25, jnp.exp(x * x) * lax.erfc(x), series / (x * jnp.sqrt(jnp.pi)))


def _polynomial(first: Callable[[Array], Array], step: Callable[..., Array]) -> Entry:
    """Degree 0 is 1, degree 1 is `first(x)`, and degree k + 1 is `step(x, k, p[k], p[k - 1])`."""

    def entry(x: Array, n: Array) -> Array:
        x, n = jnp.broadcast_arrays(x, n.astype(jnp.int64))

        def advance(k: Array, last: tuple[Array, Array]) -> tuple[Array, Array]:
            following = step(x, k.astype(x.dtype), *last)
            return where(k < n, following, last[0]), last[0]

        value, _ = lax.fori_loop(1, n.max(), advance, (first(x), jnp.ones_like(x)))
        return where(n > 0, value, n == 0)

    return promoted(entry)


def _chebyshev(slope: int, offset: int) -> Entry:
    return _polynomial(lambda x: slope * x + offset, lambda x, k, p, q: 2 * x * p - q)


def _shifted(entry: Entry) -> Entry:
    return lambda op, x, n: entry(op, 2 * op.promote(x) - 1, n)


_CHEBYSHEV = {
    "t": _chebyshev(1, 0),
    "u": _chebyshev(2, 0),
    "v": _chebyshev(2, -1),
    "w": _chebyshev(2, 1),
}

OPS: Table = {
    "erf": promoted(lax.erf),
    "erfc": promoted(lax.erfc),
    "erfinv": promoted(lax.erf_inv),
    "special_erfcx": promoted(erfcx),
    "special_ndtri": promoted(special.ndtri),
    "special_log_ndtr": promoted(special.log_ndtr),
    "lgamma": promoted(lax.lgamma),
    "digamma": promoted(digamma),
    "polygamma": polygamma,
    "igamma": promoted(special.gammainc),
    "igammac": promoted(special.gammaincc),
    "special_zeta": promoted(zeta),
    "i0 special_modified_bessel_i0": promoted(special.i0),
    "special_i1 special_modified_bessel_i1": promoted(special.i1),
    "special_i0e": promoted(special.i0e),
    "special_i1e": promoted(special.i1e),
    "special_spherical_bessel_j0": promoted(
        lambda x: where(x == 0, 1, where(jnp.isinf(x), 0, jnp.sin(x) / x))
    ),
    **{f"special_chebyshev_polynomial_{kind}": entry for kind, entry in _CHEBYSHEV.items()},
    **{f"special_shifted_chebyshev_polynomial_{k}": _shifted(e) for k, e in _CHEBYSHEV.items()},
    "special_hermite_polynomial_h": _polynomial(
        lambda x: 2 * x, lambda x, k, p, q: 2 * x * p - 2 * k * q
    ),
    "special_hermite_polynomial_he": _polynomial(lambda x: x, lambda x, k, p, q: x * p - k * q),
    "special_laguerre_polynomial_l": _polynomial(
        lambda x: 1 - x, lambda x, k, p, q: ((2 * k + 1 - x) * p - k * q) / (k + 1)
    ),
    "special_legendre_polynomial_p": _polynomial(
        lambda x: x, lambda x, k, p, q: ((2 * k + 1) * x * p - k * q) / (k + 1)
    ),
}
