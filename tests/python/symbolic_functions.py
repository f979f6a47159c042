"""Functions of JAX whose sizes are symbolic, for symbolic_functions_test.py.

Each takes `x` of shape (n, 4) and `y` of shape (m, 4), and is defined for every n and m from 1.
"""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import jax.scipy.linalg
import jax.scipy.signal
import jax.scipy.special
from jax import lax

Function = Callable[[Any, Any], Any]


def _size(x: Any) -> Any:
    return jnp.asarray(x.shape[0])


def _index(x: Any) -> Any:
    """An integer from 0 to 4 that depends on the data."""
    return jnp.sum(x[0] > 0)


def _indices(y: Any) -> Any:
    return jnp.sum(y > 0, axis=1)


def _gram(x: Any) -> Any:
    return x @ x.T + 4 * jnp.eye(x.shape[0])


def _matrices(x: Any) -> Any:
    return x[:, :, None] * x[:, None, :] + 4 * jnp.eye(4)


def _image(x: Any, y: Any) -> Any:
    return (x[:, None, :] * y[None, :, :])[None]


def _convolve(image: Any, strides: tuple[int, int], padding: str, **options: Any) -> Any:
    kernel = jnp.sin(jnp.arange(3 * 3 * 4 * 5.0)).reshape(3, 3, 4, 5)
    numbers = ("NHWC", "HWIO", "NHWC")
    return lax.conv_general_dilated(
        image, kernel, strides, padding, dimension_numbers=numbers, **options
    )


def _pool(image: Any) -> Any:
    return lax.reduce_window(image, -jnp.inf, lax.max, (1, 2, 3, 1), (1, 2, 2, 1), "SAME")


def _recurrence(x: Any, y: Any) -> Any:
    def step(state: Any, row: Any) -> Any:
        state = jnp.tanh(state + row)
        return state, state.sum(axis=1)

    return lax.scan(step, y, x)


def _attention(x: Any, y: Any) -> Any:
    return jax.nn.softmax(x @ y.T) @ y


def _key(x: Any, kind: str = "threefry2x32") -> Any:
    return jax.random.key(_index(x), impl=kind)


SIZES: dict[str, Function] = {
    "size_as_data": lambda x, y: x * _size(y) + x.size,
    "floor_division": lambda x, y: jnp.asarray((x.shape[0] - 4) // 3),
    "remainder": lambda x, y: jnp.asarray((x.shape[0] - 4) % 3),
    "division_by_a_size": lambda x, y: jnp.arange(
        x.shape[0] // y.shape[0] + x.shape[0] % y.shape[0]
    ),
    "division_of_a_negative": lambda x, y: jnp.arange(
        (x.shape[0] - 4) // 3 + 1 + (x.shape[0] - 4) % 3
    ),
    "negative_divisor": lambda x, y: jnp.asarray(x.shape[0] // -2),
    "truncation": lambda x, y: (lax.div(_size(x) - 4, 3), lax.rem(_size(x) - 4, 3)),
    "overflow": lambda x, y: _size(x) * 1000003 * 9973 // 7,
    "extrema": lambda x, y: jnp.ones(
        jax.core.max_dim(x.shape[0], y.shape[0]) + jax.core.min_dim(x.shape[0], 3)
    ),
    "comparison": lambda x, y: jnp.where(_size(x) > _size(y), x, -x),
    "square": lambda x, y: jnp.arange(x.shape[0] ** 2),
    "arange": lambda x, y: jnp.arange(1, 2 * x.shape[0], 3),
    "arange_down": lambda x, y: jnp.arange(x.shape[0], 0, -2),
    "eye": lambda x, y: jnp.eye(x.shape[0], y.shape[0], k=1),
    "mean": lambda x, y: (x.mean(axis=0), x.var(), jnp.average(y, axis=0)),
}

MOVEMENT: dict[str, Function] = {
    "flatten": lambda x, y: x.reshape(-1),
    "reshape": lambda x, y: _image(x, y).reshape(2, -1, x.shape[0]),
    "transpose": lambda x, y: _image(x, y).transpose(2, 0, 3, 1),
    "concatenate": lambda x, y: jnp.concatenate([x, y, x]),
    "stack": lambda x, y: jnp.stack([x, -x], axis=1),
    "split": lambda x, y: jnp.split(jnp.concatenate([x, y]), [x.shape[0]]),
    "tile": lambda x, y: jnp.tile(x, (y.shape[0], 2)),
    "repeat": lambda x, y: jnp.repeat(x, 3, axis=0),
    "flip": lambda x, y: x[::-1],
    "roll": lambda x, y: jnp.roll(x, 2, axis=0),
    "tail": lambda x, y: x[1:],
    "may_be_empty": lambda x, y: x[3:].sum(axis=0),
    "head": lambda x, y: x[:3],
    "last": lambda x, y: x[-1],
    "middle": lambda x, y: x[_size(x) // 2],
    "strided": lambda x, y: (x[::2], x[1::3], x[::-2]),
    "even_and_odd": lambda x, y: x[: x.shape[0] // 2 * 2].reshape(-1, 2, 4).sum(axis=1),
    "slice": lambda x, y: lax.slice(x, (0, 1), (x.shape[0], 4), (2, 2)),
    "diff": lambda x, y: jnp.diff(x, axis=0),
    "pad": lambda x, y: jnp.pad(x, ((y.shape[0], 1), (0, 2))),
    "pad_to_a_multiple": lambda x, y: jnp.pad(x, ((0, -x.shape[0] % 4), (0, 0))),
    "pad_edge": lambda x, y: jnp.pad(x, ((2, 1), (0, 0)), mode="edge"),
    "pad_interior": lambda x, y: lax.pad(x, 1.0, ((1, -1, 2), (0, 0, 0))),
    "triangle": lambda x, y: jnp.tril(x @ y.T),
    "diagonal": lambda x, y: (jnp.diag(x[:, 0]), jnp.trace(_gram(x))),
    "bitcast": lambda x, y: lax.bitcast_convert_type(x, jnp.uint8),
}

INDEXING: dict[str, Function] = {
    "dynamic_slice": lambda x, y: lax.dynamic_slice(x, (0, _index(y)), (x.shape[0], 2)),
    "dynamic_window": lambda x, y: lax.dynamic_slice_in_dim(
        jnp.concatenate([x, y]), _index(y), x.shape[0]
    ),
    "clamped_window": lambda x, y: lax.dynamic_slice_in_dim(jnp.concatenate([x, y]), 3, x.shape[0]),
    "dynamic_update": lambda x, y: lax.dynamic_update_slice(
        jnp.concatenate([x, y]), -y, (_index(x), 0)
    ),
    "take": lambda x, y: jnp.take(x, _indices(y), axis=0, mode="fill", fill_value=7),
    "take_columns": lambda x, y: x[:, _indices(y) % 4],
    "take_along_axis": lambda x, y: jnp.take_along_axis(x, _indices(x)[:, None] % 4, axis=1),
    "scatter_add": lambda x, y: x.at[_indices(y)].add(y),
    "set_column": lambda x, y: x.at[:, 1].set(2.0),
    "set_tail": lambda x, y: x.at[1:].multiply(2.0),
    "segment_sum": lambda x, y: jnp.zeros((3, 4)).at[_indices(x)].add(x),
    "one_hot": lambda x, y: jax.nn.one_hot(_indices(y), x.shape[0]),
    "gather_gradient": lambda x, y: jax.grad(lambda x: (x[_indices(y) % _size(x)] ** 2).sum())(x),
}

ORDERING: dict[str, Function] = {
    "argmax": lambda x, y: (x.argmax(axis=0), (x @ y.T).argmin(axis=1)),
    "sort": lambda x, y: (jnp.sort(x, axis=0), jnp.argsort(y[:, 0])),
    "top_k": lambda x, y: lax.top_k(x, 2),
    "top_n": lambda x, y: lax.top_k(jnp.concatenate([x, y]).T, x.shape[0]),
    "approximate_top_n": lambda x, y: lax.approx_max_k(x.reshape(-1), x.shape[0]),
    "approximate_top_k": lambda x, y: lax.approx_min_k(x, 2),
    "cumsum": lambda x, y: (jnp.cumsum(x, axis=0), jnp.cumsum(y, axis=1)),
    "cummax": lambda x, y: lax.cummax(x, axis=0, reverse=True),
    "cumlogsumexp": lambda x, y: lax.cumlogsumexp(x, axis=0),
    "searchsorted": lambda x, y: jnp.searchsorted(x[0].sort(), y[:, 0]),
    "nonzero": lambda x, y: jnp.nonzero(x[:, 0] > 0, size=3, fill_value=-1),
}

NETWORKS: dict[str, Function] = {
    "attention": _attention,
    "attention_gradient": jax.grad(lambda x, y: (_attention(x, y) ** 2).sum(), argnums=(0, 1)),
    "einsum": lambda x, y: jnp.einsum("ia,ja,ib->jb", x, y, x),
    "logsumexp": lambda x, y: jax.nn.logsumexp(x, axis=0),
    "special": lambda x, y: (
        lax.erf(x),
        lax.erf_inv(jnp.tanh(x) / 2),
        lax.lgamma(x * x + 1),
        jnp.sinh(x),
    ),
    "convolution": lambda x, y: _convolve(_image(x, y), (1, 1), "SAME"),
    "strided_convolution": lambda x, y: _convolve(_image(x, y), (2, 3), "SAME"),
    "valid_convolution": lambda x, y: _convolve(_image(x, y), (2, 1), "VALID"),
    "dilated_convolution": lambda x, y: _convolve(
        _image(x, y), (1, 1), "SAME", rhs_dilation=(2, 1)
    ),
    "convolution_gradient": jax.grad(
        lambda x, y: (_convolve(_image(x, y), (1, 1), "SAME") ** 2).sum()
    ),
    "long_kernel": lambda x, y: lax.conv(x.T[None], y.T[None], (1,), "SAME"),
    "pool": lambda x, y: _pool(_image(x, y)),
    "pool_gradient": jax.grad(
        lambda x, y: lax.reduce_window(x, -jnp.inf, lax.max, (1, 2), (1, 2), "VALID").sum()
    ),
    "moving_sum": lambda x, y: lax.reduce_window(x, 0.0, lax.add, (3, 1), (1, 1), "VALID"),
    "resize": lambda x, y: jax.image.resize(x, (2 * x.shape[0], 4), "nearest"),
    "resize_linearly": lambda x, y: jax.image.resize(x, (y.shape[0], 4), "linear"),
}

CONTROL: dict[str, Function] = {
    "scan": _recurrence,
    "reverse_scan": lambda x, y: lax.scan(lambda c, row: (c / 2 + row, c), y[0], x, reverse=True),
    "scan_gradient": jax.grad(lambda x, y: _recurrence(x, y)[1].sum()),
    "fori_loop": lambda x, y: lax.fori_loop(0, x.shape[0], lambda i, y: y / 2 + x[i], y),
    "while_loop": lambda x, y: lax.while_loop(
        lambda x: jnp.abs(x).max() > 0.1, lambda x: x / (_size(y) + 1), x
    ),
    "cond": lambda x, y: lax.cond(y.sum() > 0, lambda: x[::-1], lambda: jnp.ones_like(x)),
    "cond_on_a_size": lambda x, y: lax.cond(_size(x) > 2, jnp.sin, jnp.cos, x),
    "switch": lambda x, y: lax.switch(_index(y), [jnp.sin, jnp.cos, jnp.negative], x),
    "map": lambda x, y: lax.map(lambda row: y @ row, x),
    "checkpoint": jax.grad(jax.checkpoint(lambda x, y: jnp.sin(x @ y.T).sum())),
}

NUMERICAL: dict[str, Function] = {
    "uniform": lambda x, y: jax.random.uniform(_key(x), (x.shape[0], 3)),
    "normal": lambda x, y: jax.random.normal(_key(x), (x.shape[0], y.shape[0])),
    "split_keys": lambda x, y: jax.random.key_data(jax.random.split(_key(x), x.shape[0])),
    "categorical": lambda x, y: jax.random.categorical(_key(x), x @ y.T),
    "rng_bit_generator": lambda x, y: jax.random.bits(_key(x, "rbg"), (x.shape[0], 3)),
    "fft": lambda x, y: (jnp.fft.fft(x), jnp.fft.irfft(jnp.fft.rfft(y))),
    "cholesky_batch": lambda x, y: jnp.linalg.cholesky(_matrices(x)),
    "solve_batch": lambda x, y: jnp.linalg.solve(_matrices(x), x[..., None]),
    "eigenvalues_batch": lambda x, y: jnp.linalg.eigvalsh(_matrices(x)),
    "singular_values_batch": lambda x, y: jnp.linalg.svd(_matrices(x), compute_uv=False),
    "qr_batch": lambda x, y: jnp.abs(jnp.linalg.qr(_matrices(x))[1]),
    "triangular_solve": lambda x, y: jax.scipy.linalg.solve_triangular(_matrices(x)[0], y.T),
    "cholesky": lambda x, y: jnp.linalg.cholesky(_gram(x)),
    "solve": lambda x, y: jnp.linalg.solve(_gram(x), x),
    "eigenvalues": lambda x, y: jnp.linalg.eigvalsh(_gram(x)),
    "singular_values": lambda x, y: jnp.linalg.svd(x, compute_uv=False),
}

GROUPS = {
    "sizes": SIZES,
    "movement": MOVEMENT,
    "indexing": INDEXING,
    "ordering": ORDERING,
    "networks": NETWORKS,
    "control": CONTROL,
    "numerical": NUMERICAL,
}
