"""Factorisations and solvers.

Where eager PyTorch would raise because one fails, the results hold NaN or infinities.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.lax import linalg

from hlo2cpp._aten.op import Op, Table, cast, plain, where, widen
from hlo2cpp._aten.sizes import larger, smaller


def _adjoint(a: Array) -> Array:
    return jnp.conj(a).mT


def _diagonal(a: Array) -> Array:
    return jnp.diagonal(a, axis1=-2, axis2=-1)


def _identity_like(a: Array) -> Array:
    return jnp.broadcast_to(jnp.eye(a.shape[-1], dtype=a.dtype), a.shape)


def _same_batch(*matrices: Array) -> list[Array]:
    batch = jnp.broadcast_shapes(*(a.shape[:-2] for a in matrices))
    return [jnp.broadcast_to(a, batch + a.shape[-2:]) for a in matrices]


def _first(failed: Array) -> Array:
    """LAPACK's `info`: the position of the first failure, counting from 1, or else 0."""
    return jnp.argmax(jnp.insert(failed, 0, False, -1), -1)


def solve_triangular(
    op: Op, a: Array, b: Array, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Array:
    a, b = _same_batch(a, b)
    return linalg.triangular_solve(
        a, b, left_side=left, lower=not upper, unit_diagonal=unitriangular
    )


def triangular_solve(
    op: Op, b: Array, a: Array, upper: bool, transpose: bool, unitriangular: bool
) -> tuple[Array, Array]:
    a, b = _same_batch(a, b)
    used = a.mT if transpose else a
    return solve_triangular(op, used, b, upper=upper != transpose, unitriangular=unitriangular), a


def cholesky(op: Op, a: Array, upper: bool) -> Array:
    lower = linalg.cholesky(_adjoint(a) if upper else a, symmetrize_input=False)
    return _adjoint(lower) if upper else lower


def cholesky_ex(op: Op, a: Array, *, upper: bool, check_errors: bool) -> tuple[Array, Array]:
    factor = cholesky(op, a, upper)
    return factor, _first_minor_not_positive(_adjoint(a) if upper else a, factor)


def _first_minor_not_positive(a: Array, factor: Array) -> Array:
    """A factor that failed is all NaN and does not say where, so bisect on the leading blocks."""
    size = a.shape[-1]
    block = jnp.maximum(jnp.arange(size)[:, None], jnp.arange(size))

    def halve(bounds: tuple[Array, Array]) -> tuple[Array, Array]:
        good, bad = bounds
        middle = (good + bad) // 2
        leading = where(block < middle[..., None, None], a, _identity_like(a))
        fails = jnp.isnan(linalg.cholesky(leading, symmetrize_input=False)).any((-2, -1))
        return where(fails, good, middle), where(fails, middle, bad)

    bad = where(jnp.isnan(factor).any((-2, -1)), size, 0)
    return lax.while_loop(lambda b: (b[1] - b[0] > 1).any(), halve, (jnp.zeros_like(bad), bad))[1]


def cholesky_solve(op: Op, b: Array, factor: Array, upper: bool) -> Array:
    lower = _adjoint(factor) if upper else factor
    halfway = solve_triangular(op, lower, b, upper=False)
    return solve_triangular(op, _adjoint(lower), halfway, upper=True)


def lu_factor(a: Array) -> tuple[Array, Array, Array]:
    """PyTorch's pivots count from 1."""
    lu, pivots, _ = linalg.lu(a)
    return lu, pivots + 1, _first(_diagonal(lu) == 0)


def _permutation(pivots: Array, size: int, dtype: np.dtype) -> Array:
    rows = linalg.lu_pivots_to_permutation(pivots - 1, size)
    return cast(rows[..., None, :] == jnp.arange(size)[:, None], dtype)


def lu_unpack(
    lu: Array, pivots: Array, with_data: bool = True, with_pivots: bool = True
) -> tuple[Array | None, Array, Array]:
    rows, rank = lu.shape[-2], smaller(*lu.shape[-2:])
    lower = jnp.tril(lu[..., :rank], -1) + jnp.eye(rows, rank, dtype=lu.dtype)
    permutation = _permutation(pivots, rows, lu.dtype) if with_pivots else None
    return permutation, lower, jnp.triu(lu[..., :rank, :])


def lu_solve(
    op: Op, lu: Array, pivots: Array, b: Array, *, left: bool = True, adjoint: bool = False
) -> Array:
    if not left:
        return _adjoint(lu_solve(op, lu, pivots, _adjoint(b), adjoint=not adjoint))
    lu, b = _same_batch(lu, b)
    rows = linalg.lu_pivots_to_permutation(pivots - 1, lu.shape[-1])
    rows = jnp.broadcast_to(rows, b.shape[:-1])[..., None]
    if adjoint:
        b = solve_triangular(op, _adjoint(lu), b, upper=False)
        b = solve_triangular(op, _adjoint(lu), b, upper=True, unitriangular=True)
        return jnp.take_along_axis(b, jnp.argsort(rows, -2), -2)
    b = solve_triangular(op, lu, jnp.take_along_axis(b, rows, -2), upper=False, unitriangular=True)
    return solve_triangular(op, lu, b, upper=True)


def solve(op: Op, a: Array, b: Array, *, left: bool, check_errors: bool) -> tuple[Array, ...]:
    lu, pivots, info = lu_factor(a)
    is_vector = b.ndim == 1 or b.shape == a.shape[:-1]
    return lu_solve(op, lu, pivots, b[..., None] if is_vector else b, left=left), lu, pivots, info


def inverse(op: Op, a: Array, *, check_errors: bool) -> tuple[Array, Array]:
    lu, pivots, info = lu_factor(a)
    return lu_solve(op, lu, pivots, _identity_like(a)), info


def _determinant_factors(a: Array) -> tuple[Array, Array, Array]:
    lu, pivots, _ = lu_factor(a)
    is_swap = pivots != jnp.arange(1, a.shape[-1] + 1)
    return where(is_swap, -_diagonal(lu), _diagonal(lu)), lu, pivots


def determinant(a: Array) -> tuple[Array, ...]:
    factors, *rest = _determinant_factors(a)
    return factors.prod(-1), *rest


def log_determinant(a: Array) -> tuple[Array, ...]:
    factors, *rest = _determinant_factors(a)
    return jnp.sign(factors).prod(-1), jnp.log(abs(factors)).sum(-1), *rest


def eigh(a: Array, triangle: str, with_vectors: bool = True) -> tuple[Array, Array]:
    lower = a if triangle.upper() == "L" else _adjoint(a)
    vectors, values = linalg.eigh(lower, lower=True, symmetrize_input=False)
    return values, vectors


def hermitian_root(a: Array) -> Array:
    values, vectors = eigh(a, "L")
    return (vectors * jnp.sqrt(jnp.maximum(values, 0))[..., None, :]) @ _adjoint(vectors)


def polar(a: Array) -> tuple[Array, Array]:
    u, s, vh = linalg.svd(a, full_matrices=False)
    return u @ vh, (_adjoint(vh) * s[..., None, :]) @ vh


def svd(op: Op, a: Array, full_matrices: bool, with_vectors: bool) -> tuple[Array | None, ...]:
    results = linalg.svd(a, full_matrices=full_matrices, compute_uv=with_vectors)
    return tuple(results) if with_vectors else (None, results, None)


def pseudo_inverse(
    op: Op, a: Array, *, atol: Array | None, rtol: Array | None, hermitian: bool
) -> Array:
    if hermitian:
        s, u = eigh(a, "L")
        vh = _adjoint(u)
    else:
        u, s, vh = linalg.svd(a, full_matrices=False)
    atol = jnp.zeros(()) if atol is None else atol
    if rtol is None:
        rtol = where(atol > 0, 0.0, float(jnp.finfo(a.dtype).eps) * larger(*a.shape[-2:]))
    cutoff = jnp.maximum(atol, rtol * abs(s).max(-1))[..., None]
    return (_adjoint(vh) * where(abs(s) > cutoff, 1 / s, 0)[..., None, :]) @ _adjoint(u)


def apply_reflectors(a: Array, tau: Array, b: Array, left: bool, transpose: bool) -> Array:
    size, count = a.shape[-2], tau.shape[-1]
    square = jnp.pad(a[..., :count], [(0, 0)] * (a.ndim - 1) + [(0, size - count)])
    q = linalg.householder_product(square, tau)
    q = _adjoint(q) if transpose else q
    return q @ b if left else b @ q


def geqrf(a: Array) -> tuple[Array, Array]:
    transposed, tau = jnp.linalg.qr(a, "raw")
    return transposed.mT, tau


def matrix_exp(a: Array) -> Array:
    """Halves each matrix until its norm is under 2, and squares its exponential as often.

    JAX would stop at twice the norm that its approximation is good for, and lose half the digits.
    """
    a = widen(a)
    halvings = jnp.maximum(jnp.frexp(abs(a).sum(-2).max(-1))[1] - 1, 0)[..., None, None]
    scale = jnp.ldexp(jnp.ones((), a.real.dtype), -halvings)
    root = jax.scipy.linalg.expm(a * scale, max_squarings=0)
    return lax.fori_loop(0, halvings.max(), lambda i, x: where(i < halvings, x @ x, x), root)


OPS: Table = {
    "linalg_solve_triangular": solve_triangular,
    "triangular_solve": triangular_solve,
    "linalg_cholesky_ex": cholesky_ex,
    "cholesky_solve": cholesky_solve,
    "cholesky_inverse": lambda op, a, upper: cholesky_solve(op, _identity_like(a), a, upper),
    "linalg_lu_factor_ex": lambda op, a, *, check_errors: lu_factor(a),
    "linalg_lu": lambda op, a: lu_unpack(*lu_factor(a)[:2]),
    "lu_unpack": plain(lu_unpack),
    "linalg_lu_solve": lu_solve,
    "_linalg_solve_ex": solve,
    "linalg_inv_ex": inverse,
    "_linalg_det": plain(determinant),
    "_linalg_slogdet": plain(log_determinant),
    "_linalg_eigh": plain(eigh),
    "linalg_matrix_sqrth": plain(hermitian_root),
    "linalg_polar": plain(polar),
    "linalg_eig": plain(jnp.linalg.eig),
    "linalg_eigvals _linalg_eigvals": plain(jnp.linalg.eigvals),
    "_linalg_svd": svd,
    "linalg_pinv.atol_rtol_tensor": pseudo_inverse,
    "linalg_qr": plain(lambda a, mode: linalg.qr(a, full_matrices=mode == "complete")),
    "geqrf": plain(geqrf),
    "linalg_householder_product": plain(linalg.householder_product),
    "ormqr": plain(apply_reflectors),
    "linalg_matrix_exp": plain(matrix_exp),
}
