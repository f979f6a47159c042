"""Derivatives that JAX writes, as SciPy's sparse arrays."""

import hlo2cpp
import jax
import jax.numpy as jnp
import numpy as np
import pytest
import scipy.sparse


def spring(stretch):
    return jnp.tanh(stretch) + stretch**3


def chain(x):
    return jnp.diff(spring(jnp.diff(x, prepend=0)), append=0)


def substeps(x):
    return jax.lax.fori_loop(0, 3, lambda _, x: x + 0.01 * chain(x), x)


def scanned(x):
    knots = x.reshape(-1, 3)
    return jax.lax.scan(lambda last, knot: (knot, knot - jnp.sin(last)), knots[0], knots)[1].ravel()


def test_each_kind_of_derivative_keeps_just_its_nonzeros():
    difference = np.eye(282, dtype=np.float32) - np.eye(282, k=1, dtype=np.float32)

    def derivatives(x):
        by_halves = jax.jacfwd(lambda a, b: chain(a) * b, argnums=(0, 1))(*jnp.split(x, 2))
        return {
            "value": chain(x),
            "forward": jax.jacfwd(substeps)(x),
            "reverse": jax.jacrev(chain)(x),
            "scanned": jax.jacfwd(scanned)(x),
            "upper": jnp.triu(jax.hessian(lambda x: (chain(x) ** 2).sum())(x)),
            "by_matrix": jax.jacfwd(lambda x: difference.T @ spring(difference @ x))(x),
            "halves": by_halves,
        }

    x = np.random.default_rng(0).normal(0, 0.3, 282).astype(np.float32)
    model = hlo2cpp.compile(derivatives, x, fast_math=True, sparse=True)
    got, wanted = model(x), derivatives(x)
    np.testing.assert_allclose(got.pop("value"), wanted.pop("value"), atol=1e-5)
    for matrix, whole in zip(jax.tree.leaves(got), jax.tree.leaves(wanted), strict=True):
        assert isinstance(matrix, scipy.sparse.csc_array)
        np.testing.assert_allclose(matrix.toarray(), whole, rtol=1e-4, atol=1e-4)
        assert matrix.nnz == np.count_nonzero(whole)

    got["reverse"].indices[:] = 0
    np.testing.assert_allclose(model(x)["reverse"].toarray(), wanted["reverse"], atol=1e-4)


def test_a_name_that_no_result_has_is_refused():
    with pytest.raises(hlo2cpp.CompileError, match="'hessian' matches no name"):
        hlo2cpp.compile(jax.jacfwd(chain), np.ones(3, np.float32), sparse="hessian")
