"""Random numbers, which have PyTorch's distributions but not its values."""

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax, random

from hlo2cpp._aten.op import Op, Table, cast, is_float, math_dtype, require, where, widen


def _draw(op: Op, distribution: Callable[..., Array]) -> Array:
    return distribution(op.draw_key(), op.shape, math_dtype(op.dtype) if is_float(op) else float)


def uniform(op: Op, like: Any = None, low: float = 0, high: float = 1) -> Array:
    require(op.dtype.kind != "c", "a complex type")
    # In the result's own type, or rounding could reach `high`.
    return random.uniform(op.draw_key(), op.shape, op.dtype, low, high)


def normal(op: Op, mean: Any, deviation: Any, shape: Any = None) -> Array:
    return op.promote(mean) + op.promote(deviation) * _draw(op, random.normal)


def integers(op: Op, low: Any, high: Any) -> Array:
    return random.randint(op.draw_key(), op.shape, low, high, np.int64)


def bernoulli(op: Op, probability: Any) -> Array:
    probability = (
        cast(probability, np.float32)
        if isinstance(probability, float | int)
        else widen(probability)
    )
    return random.bernoulli(op.draw_key(), probability, op.shape)


def dropout(op: Op, x: Array, probability: float, training: bool | None) -> tuple[Array, Array]:
    if training is False:
        return x, jnp.ones(x.shape, bool)
    kept = bernoulli(op, 1 - probability)
    return widen(x) * kept * (1 / (1 - probability) if probability < 1 else 0), kept


def random_leaky_relu(
    op: Op, x: Array, slopes: Array, lower: float, upper: float, training: bool
) -> tuple[Array, Array]:
    if not training:
        return where(x > 0, widen(x), widen(x) * ((lower + upper) / 2)), slopes
    slopes = where(x > 0, 1, uniform(op, x, lower, upper))
    return x * slopes, slopes


def multinomial(op: Op, weights: Array, count: int, replacement: bool) -> Array:
    """Takes the greatest logarithms, after adding Gumbel noise to them."""
    logits = jnp.log(widen(weights))
    if replacement:
        return random.categorical(op.draw_key(), logits[..., None, :], shape=op.shape)
    return lax.top_k(logits + random.gumbel(op.draw_key(), logits.shape, logits.dtype), count)[1]


def geometric(op: Op, like: Array, probability: float) -> Array:
    return jnp.maximum(jnp.ceil(_draw(op, random.exponential) / -np.log1p(-probability)), 1)


OPS: Table = {
    "rand rand_like uniform": uniform,
    "randn randn_like": lambda op, _: _draw(op, random.normal),
    "normal": normal,
    "normal_functional": lambda op, _, mean, deviation: normal(op, mean, deviation),
    "log_normal": lambda op, _, mean, deviation: jnp.exp(normal(op, mean, deviation)),
    "randint.default": lambda op, high, _: integers(op, 0, high),
    "randint.low": lambda op, low, high, _: integers(op, low, high),
    "randint_like.default": lambda op, _, high: integers(op, 0, high),
    "randint_like.low_dtype": lambda op, _, low, high: integers(op, low, high),
    "randperm": lambda op, count: random.permutation(op.draw_key(), count),
    "bernoulli.default": bernoulli,
    "bernoulli.p bernoulli.Tensor": lambda op, _, probability: bernoulli(op, probability),
    "native_dropout": dropout,
    "rrelu_with_noise_functional": random_leaky_relu,
    "multinomial": multinomial,
    "exponential": lambda op, _, rate: _draw(op, random.exponential) / rate,
    "cauchy": lambda op, _, median, scale: median + scale * _draw(op, random.cauchy),
    "geometric": geometric,
    "poisson": lambda op, rate: random.poisson(op.draw_key(), rate),
    "binomial": lambda op, count, p: random.binomial(op.draw_key(), count, p),
    "_standard_gamma": lambda op, a: random.gamma(op.draw_key(), a, dtype=math_dtype(op.dtype)),
    "_sample_dirichlet": lambda op, a: random.dirichlet(op.draw_key(), a, dtype=op.dtype),
}
