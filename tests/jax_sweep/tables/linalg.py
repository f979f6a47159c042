"""The three modules of linear algebra. Factors that are not unique are multiplied together."""

import jax
import jax.numpy as jnp
import numpy as np

from tests.jax_sweep import data as d
from tests.jax_sweep.calls import Name, each

numpy, lax, scipy = Name("jax.numpy.linalg"), Name("jax.lax.linalg"), Name("jax.scipy.linalg")


def from_svd(factors):
    u, values, vh = factors
    return values, (u * values) @ vh, abs(u)


def from_eigenvectors(values, vectors):
    return (
        jnp.sort(values.real),
        (vectors * values) @ jnp.linalg.inv(vectors),
        jnp.linalg.norm(vectors, axis=0),
    )


def from_schur(factors):
    form, vectors = factors
    return jnp.sort(jnp.diag(form).real), vectors @ form @ vectors.conj().T


REFLECTORS, TAUS = np.linalg.qr(d.TALL, mode="raw")
PIVOTS = d.s32([3, 1, 4, 4, 4])

NUMPY = [
    *each(numpy, "cond det slogdet inv trace diagonal", d.DOMINANT),
    *each(numpy, "norm matrix_norm vector_norm matrix_transpose pinv qr svdvals", d.TALL),
    *each(numpy, "cholesky eigvalsh", d.DEFINITE),
    *each(numpy, "solve tensorsolve", d.DOMINANT, d.VECTOR),
    *each(numpy, "cross vecdot", d.X.T, d.Y.T),
    numpy.eig(d.SQUARE).then(lambda result: from_eigenvectors(*result)),
    numpy.eigh(d.SYMMETRIC).then(lambda result: from_eigenvectors(*result)),
    numpy.eigvals(d.SQUARE).then(jnp.poly),
    numpy.svd(d.TALL, full_matrices=False).then(from_svd),
    numpy.lstsq(d.TALL, d.ROW),
    numpy.matmul(d.CUBE, d.TALL),
    numpy.matrix_power(d.DOMINANT, -3),
    numpy.matrix_rank(d.RANK_TWO),
    numpy.multi_dot([d.X, d.TALL, d.VECTOR]),
    numpy.outer(d.ROW, d.VECTOR),
    numpy.tensordot(d.CUBE, d.WIDE),
    numpy.tensorinv(d.DOMINANT, ind=1),
]

LAX = [
    *each(lax, "lu hessenberg qr", d.SQUARE),
    *each(lax, "cholesky tridiagonal", d.DEFINITE),
    lax.cholesky_update(d.LOWER.T, d.VECTOR),
    lax.eig(d.SQUARE).then(lambda result: from_eigenvectors(result[0], result[2])),
    lax.eigh(d.SYMMETRIC).then(lambda result: from_eigenvectors(*reversed(result))),
    lax.householder_product(REFLECTORS.T, TAUS),
    lax.ormqr(REFLECTORS.T, TAUS, d.X.T),
    lax.lu_pivots_to_permutation(PIVOTS, 5),
    lax.qdwh(d.DOMINANT),
    lax.schur(d.SQUARE).then(from_schur),
    lax.svd(d.WIDE, full_matrices=False).then(from_svd),
    lax.symmetric_product(d.WIDE, d.SYMMETRIC, alpha=2.0, beta=-1.0, symmetrize_output=True),
    lax.triangular_solve(d.LOWER, d.TALL, lower=True, transpose_a=True),
    lax.tridiagonal_solve(
        d.f32([0, 1, -2, 0, 3]), d.f32([0, 4, 5, -3, 6]), d.f32([2, 1, 1, -1, 0]), d.WIDE
    ),
]

SCIPY = [
    *each(scipy, "det inv lu lu_factor qr hessenberg polar expm sqrtm", d.DOMINANT),
    *each(scipy, "cholesky cho_factor", d.DEFINITE),
    *each(scipy, "circulant companion fiedler fiedler_companion", d.ROW),
    *each(scipy, "hankel toeplitz block_diag", d.ROW, d.VECTOR),
    *each(scipy, "dft hadamard helmert hilbert invhilbert pascal invpascal", 4),
    scipy.cho_solve((d.LOWER, True), d.WIDE),
    scipy.convolution_matrix(d.ROW, 5),
    scipy.eigh(d.SYMMETRIC).then(lambda result: from_eigenvectors(*result)),
    scipy.eigh_tridiagonal(d.ROW, d.OTHER_ROW[1:], eigvals_only=True),
    scipy.expm_frechet(d.SQUARE, d.SYMMETRIC),
    scipy.funm(d.SQUARE, jnp.sin),
    scipy.leslie(d.ROW, d.OTHER_ROW[1:]),
    scipy.lu_solve((d.DOMINANT, PIVOTS), d.WIDE),
    scipy.qr_multiply(d.TALL, d.X),
    scipy.rsf2csf(d.SQUARE).by(lambda f, a: f(*jax.scipy.linalg.schur(a))).then(from_schur),
    scipy.schur(d.SQUARE, output="complex").then(from_schur),
    scipy.solve(d.DEFINITE, d.WIDE, assume_a="pos"),
    scipy.solve_sylvester(d.DOMINANT, d.DEFINITE, d.SQUARE, tol=1e-3),
    scipy.solve_triangular(d.LOWER, d.WIDE, lower=True),
    scipy.svd(d.SQUARE).then(from_svd),
]

CALLS = NUMPY + LAX + SCIPY
