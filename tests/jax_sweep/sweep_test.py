"""Calls each public function of JAX as generated code, and compares the results with XLA's."""

import functools
import warnings

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from tests.jax_sweep.batches import run_with_hlo2cpp, run_with_xla
from tests.jax_sweep.public import public_functions
from tests.jax_sweep.tables import CALLS, NEWEST_JAX, NO_CALL, OLDEST_JAX

BATCH_SIZE = 50
TABLES_FIT_THIS_JAX = jax.__version__ in (OLDEST_JAX, NEWEST_JAX)


@pytest.fixture(scope="module")
def results(request, tmp_path_factory):
    """Gives XLA's and hlo2cpp's outcome of a call. Only the selected tests' calls are built."""
    tests = [test for test in request.session.items if test.originalname == "test_call"]
    calls = [call for test in tests if (call := test.callspec.params["call"]).function()]

    @functools.cache
    def run_batch(number):
        expected = run_with_xla(calls[number * BATCH_SIZE :][:BATCH_SIZE])
        valid = [call for call, outcome in expected.items() if not isinstance(outcome, Exception)]
        return expected, run_with_hlo2cpp(valid)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HLO2CPP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield lambda call: [side.get(call) for side in run_batch(calls.index(call) // BATCH_SIZE)]


def assert_close(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if not jnp.issubdtype(expected.dtype, jnp.inexact):
        np.testing.assert_array_equal(actual, expected)
        return
    # One function can be hundreds of ops in f32, but a narrower result is rounded only at the end.
    tolerance = max(100 * np.finfo(np.float32).eps, float(jnp.finfo(expected.dtype).eps))
    wide = np.complex128 if np.iscomplexobj(expected) else np.float64
    actual, expected = actual.astype(wide), expected.astype(wide)
    # An element that cancels to nothing keeps the rounding errors of a typical one.
    sizes = np.abs(expected[np.isfinite(expected)])
    typical = np.median(sizes) if sizes.size else 0
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance * typical)


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.name)
def test_call(call, results):
    if not call.function():
        assert jax.__version__ != NEWEST_JAX, "there is no such function"
        pytest.skip(f"JAX {jax.__version__} lacks {call.name}")
    expected, actual = results(call)
    if isinstance(expected, Exception):
        if TABLES_FIT_THIS_JAX:
            raise expected
        pytest.skip(f"JAX {jax.__version__} itself refuses this call of {call.name}: {expected}")
    if isinstance(actual, Exception):
        pytest.fail(f"{type(actual).__name__}: {actual}", pytrace=False)
    assert not all(np.isnan(array).all() for array in expected), "the call computes no number"
    for ours, theirs in zip(actual, expected, strict=True):
        assert_close(ours, np.asarray(theirs))


def test_every_public_function_has_a_call_or_a_reason():
    functions, called = public_functions(), {call.name for call in CALLS}
    assert not called & NO_CALL.keys()
    missing = sorted(functions.keys() - called - NO_CALL.keys())
    if TABLES_FIT_THIS_JAX:
        assert missing == []
    elif missing:  # A release of JAX is no fault of the change under test.
        warnings.warn(f"the sweep has no call for {' '.join(missing)}", stacklevel=1)
