"""Ops that make a tensor from numbers alone, and those that make nothing."""

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.scipy import special

from hlo2cpp._aten.op import Entry, Op, Table, cast, is_float, plain, where
from hlo2cpp._aten.sizes import is_fixed, larger


def full(op: Op, value: Any) -> Array:
    return jnp.broadcast_to(cast(value, op.dtype), op.shape)


def arange(op: Op, start: Any = 0, step: Any = 1) -> Array:
    exact = np.float64 if is_float(op) else np.int64
    return cast(start, exact) + cast(step, exact) * lax.iota(exact, op.shape[0])


def linspace(op: Op, start: Any, end: Any, count: int) -> Array:
    """Each half counts from its own end, so that both ends are exact."""
    exact = np.complex128 if op.dtype.kind == "c" else np.float64
    start, end = (cast(x if is_float(op) else cast(x, op.dtype), exact) for x in (start, end))
    i = lax.iota(np.float64, count)
    step = (end - start) / larger(count - 1, 1)
    return where(i < larger(count // 2, 1), start + step * i, end - step * (count - 1 - i))


def _window(shape: Callable[..., Array]) -> Entry:
    """`shape` maps 0..1 to the window's values."""

    def entry(op: Op, size: int, periodic: bool = True, *parameters: float) -> Array:
        if size == 1:
            return jnp.ones(1)
        values = shape(lax.iota(np.float64, size) / (size if periodic else size - 1), *parameters)
        return values if is_fixed(size) else where(cast(size, np.int64) == 1, 1, values)

    return entry


def _hamming(t: Array, alpha: float = 0.54, beta: float = 0.46) -> Array:
    return alpha - beta * jnp.cos(2 * np.pi * t)


def _kaiser(t: Array, beta: float = 12.0) -> Array:
    return special.i0(beta * jnp.sqrt(4 * t * (1 - t))) / special.i0(float(beta))


OPS: Table = {
    # Any value will do for memory that is not initialised.
    "empty empty_like empty_permuted empty_strided new_empty new_empty_strided": (
        lambda op, *_: full(op, 0)
    ),
    "zeros zeros_like zero _efficientzerotensor": lambda op, _: full(op, 0),
    "ones ones_like": lambda op, _: full(op, 1),
    "full full_like fill": lambda op, _, value: full(op, value),
    "scalar_tensor": full,
    "arange.default": lambda op, end: arange(op),
    "arange.start arange.start_step": lambda op, start, end, step=1: arange(op, start, step),
    "prims.iota": lambda op, count, *, start, step, requires_grad: arange(op, start, step),
    "linspace": linspace,
    "logspace": lambda op, start, end, count, base: base ** linspace(op, start, end, count),
    "eye": lambda op, *_: jnp.eye(*op.shape, dtype=op.dtype),
    "tril_indices": plain(lambda rows, columns, k: np.stack(np.tril_indices(rows, k, columns))),
    "triu_indices": plain(lambda rows, columns, k: np.stack(np.triu_indices(rows, k, columns))),
    "hann_window": _window(lambda t: _hamming(t, 0.5, 0.5)),
    "hamming_window": _window(_hamming),
    "blackman_window": _window(lambda t: _hamming(t, 0.42, 0.5) + 0.08 * jnp.cos(4 * np.pi * t)),
    "bartlett_window": _window(lambda t: 1 - abs(2 * t - 1)),
    "kaiser_window": _window(_kaiser),
    # Compiled code cannot raise an exception, so it checks nothing.
    "_assert_async _assert_scalar _assert_tensor_metadata": lambda op, *_: None,
    "_linalg_check_errors": lambda op, *_, is_matrix: None,
    "sym_constrain_range sym_constrain_range_for_size": lambda op, size, *, min, max: None,
}
