"""Arithmetic, comparisons, elementary functions and activations."""

import math
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from hlo2cpp._aten.op import (
    Entry,
    Op,
    Table,
    cast,
    is_float,
    plain,
    promoted,
    where,
    widen,
)


def scaled(x: Array, factor: Any) -> Array:
    is_one = isinstance(factor, int | float) and factor == 1
    return x if is_one else x * cast(factor, x.dtype)


def _sum(combine: Callable[[Array, Array], Array]) -> Entry:
    # `alpha` comes by position after a number, and by name after a tensor.
    return lambda op, x, y, factor=1, *, alpha=1: combine(
        op.promote(x), scaled(scaled(op.promote(y), factor), alpha)
    )


def floor_divide(x: Array, y: Array) -> Array:
    if not is_float(x):
        return x // y
    quotient = jnp.floor_divide(x, y)
    return where((y == 0) | (quotient == 0), where(y == 0, x / y, 0 * (x / y)), quotient)


def divide(op: Op, x: Any, y: Any, *, rounding_mode: str | None = None) -> Array:
    x, y = jnp.broadcast_arrays(op.promote(x), op.promote(y))
    if rounding_mode == "floor":
        return floor_divide(x, y)
    quotient = lax.div(x, y)
    return jnp.trunc(cast(quotient, op.dtype)) if rounding_mode == "trunc" else quotient


def power(op: Op, x: Any, y: Any) -> Array:
    x = op.promote(x)
    if x.dtype == bool:
        return x | ~cast(y, bool)
    if isinstance(y, int | float):
        if y in (0.5, -0.5):
            return lax.sqrt(x) if y > 0 else lax.rsqrt(x)
        if y in (-2, -1, 0, 1, 2, 3) or not is_float(x):
            return lax.integer_pow(x, int(y))
    x, y = jnp.broadcast_arrays(x, op.promote(y))
    return lax.pow(x, y) if is_float(x) else _integer_power(x, y)


def _integer_power(x: Array, y: Array) -> Array:
    """By squaring, with every bit of the exponent: `jnp.power` reads only six."""

    def step(_: Array, state: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        result, square, bits = state
        return where(bits & 1, result * square, result), square * square, bits >> 1

    result, _, _ = lax.fori_loop(0, 8 * y.dtype.itemsize, step, (jnp.ones_like(x), x, jnp.abs(y)))
    return where((y < 0) & (jnp.abs(x) != 1), 0, result)


def clamp(x: Array, low: Array | None, high: Array | None) -> Array:
    x = x if low is None else jnp.maximum(x, low)
    return x if high is None else jnp.minimum(x, high)


def sign(x: Array) -> Array:
    """Unlike HLO's, it is 0 for NaN."""
    return jnp.sign(x) if jnp.iscomplexobj(x) else cast(x > 0, jnp.int8) - cast(x < 0, jnp.int8)


def round_(op: Op, x: Array, *, decimals: int = 0) -> Array:
    if not is_float(x):
        return x
    x, scale = widen(x), 10.0 ** abs(decimals)
    if decimals == 0:
        return jnp.rint(x)
    return jnp.rint(x * scale) / scale if decimals > 0 else jnp.rint(x / scale) * scale


def frexp(x: Array) -> tuple[Array, Array]:
    """Arithmetic would flush a denormal to zero, so this takes its bits as an integer."""
    info = jnp.finfo(x.dtype)
    magnitude = x.view(f"i{x.dtype.itemsize}") & (2 ** (info.bits - 1) - 1)
    is_denormal = (magnitude > 0) & (magnitude < 2**info.nmant)
    mantissa, exponent = jnp.frexp(where(is_denormal, cast(magnitude, x.dtype), x))
    return jnp.copysign(mantissa, x), exponent + where(is_denormal, info.minexp - info.nmant, 0)


def _comparison(compare: Callable[[Array, Array], Array]) -> Entry:
    return lambda op, x, y: compare(cast(x, op.common_dtype), cast(y, op.common_dtype))


def gelu(op: Op, x: Array, *, approximate: str) -> Array:
    x = widen(x)
    if approximate == "tanh":
        return 0.5 * x * (1 + lax.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * (x * x * x))))
    return 0.5 * x * (1 + lax.erf(x * math.sqrt(0.5)))


def elu(x: Array, alpha: Array, scale: Array, input_scale: Array) -> Array:
    return where(x > 0, x * scale, lax.expm1(x * input_scale) * (alpha * scale))


def softplus(x: Array, beta: Array, threshold: Array) -> Array:
    return where(x * beta > threshold, x, lax.log1p(lax.exp(x * beta)) / beta)


def _same_names(names: str) -> Table:
    return {name: promoted(getattr(jnp, name)) for name in names.split()}


OPS: Table = {
    "add": _sum(jnp.add),
    "sub": _sum(jnp.subtract),
    "mul": promoted(jnp.multiply),
    "div": divide,
    "floor_divide": promoted(floor_divide),
    "neg": promoted(jnp.negative),
    "pow": power,
    **_same_names("remainder fmod reciprocal gcd lcm copysign hypot"),
    "nextafter": lambda op, x, y: jnp.nextafter(cast(x, op.dtype), cast(y, op.dtype)),
    "ldexp": lambda op, x, y: (
        op.promote(x) * 2 ** op.promote(y) if is_float(y) else jnp.ldexp(op.promote(x), y)
    ),
    "frexp": plain(frexp),
    # Signs and rounding.
    "abs": plain(jnp.abs),
    "sign sgn": plain(sign),
    "signbit": plain(jnp.signbit),
    "round": round_,
    **_same_names("ceil floor trunc"),
    # Extremes.
    **_same_names("maximum minimum fmax fmin"),
    "clamp hardtanh": promoted(clamp),
    "where.self": lambda op, mask, x, y: where(mask, cast(x, op.dtype), cast(y, op.dtype)),
    # Comparisons and logic.
    "eq": _comparison(jnp.equal),
    "ne": _comparison(jnp.not_equal),
    "lt": _comparison(jnp.less),
    "le": _comparison(jnp.less_equal),
    "gt": _comparison(jnp.greater),
    "ge": _comparison(jnp.greater_equal),
    "isnan": plain(jnp.isnan),
    "isinf": plain(jnp.isinf),
    **_same_names("logical_and logical_or logical_xor logical_not"),
    **_same_names("bitwise_and bitwise_or bitwise_xor bitwise_not"),
    "bitwise_left_shift __lshift__": promoted(jnp.left_shift),
    "bitwise_right_shift __rshift__": promoted(jnp.right_shift),
    # Elementary functions.
    **_same_names("sqrt exp exp2 expm1 log log2 log10 log1p logaddexp logaddexp2"),
    **_same_names("sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh"),
    "rsqrt": promoted(lax.rsqrt),
    # Complex numbers.
    "complex": plain(lambda re, im: lax.complex(*jnp.broadcast_arrays(re, im))),
    "polar": plain(lambda r, angle: lax.complex(r * jnp.cos(angle), r * jnp.sin(angle))),
    "angle": lambda op, x: (
        jnp.angle(x)
        if jnp.iscomplexobj(x)
        else where(x != x, x, 0) + where(jnp.signbit(x), math.pi, 0.0)
    ),
    "_conj _conj_physical": plain(jnp.conj),
    "_neg_view": plain(jnp.negative),
    # Activations.
    "relu": plain(lambda x: jnp.maximum(x, 0)),
    "leaky_relu": promoted(lambda x, slope: where(x > 0, x, x * slope)),
    "sigmoid": promoted(lax.logistic),
    "silu": promoted(lambda x: x * lax.logistic(x)),
    "gelu": gelu,
    "elu": promoted(elu),
    "softplus": promoted(softplus),
}
