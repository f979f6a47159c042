"""Matrix products. Each is one dot on its operands as they are, with no reshape or transpose."""

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from hlo2cpp._aten.op import Entry, Op, Table, math_dtype, plain, widen
from hlo2cpp._aten.ops.pointwise import scaled


def linear(x: Array, weight: Array, bias: Array | None = None) -> Array:
    """Narrow floats give an f32 result, so that the sum and the bias round once."""
    contracting = [x.ndim - 1], [weight.ndim - 1]
    y = lax.dot_general(
        x, weight, (contracting, ((), ())), preferred_element_type=math_dtype(x.dtype)
    )
    return y if bias is None else y + widen(bias)


def matmul(op: Op, x: Array, y: Array) -> Array:
    return jnp.matmul(x, y, preferred_element_type=math_dtype(op.dtype))


def _added_to(product: Callable[[Op, Array, Array], Array]) -> Entry:
    def entry(op: Op, addend: Array, x: Array, y: Array, *, beta: Any, alpha: Any) -> Array:
        result = scaled(product(op, x, y), alpha)
        return result if beta == 0 else result + scaled(op.promote(addend), beta)  # Even of NaN.

    return entry


def bilinear(x: Array, y: Array, weight: Array, bias: Array | None) -> Array:
    result = jnp.einsum("...i,oij,...j->...o", widen(x), widen(weight), widen(y))
    return result if bias is None else result + widen(bias)


OPS: Table = {
    "linear": plain(linear),
    "bilinear": plain(bilinear),
    "matmul mm bmm mv dot _int_mm": matmul,
    "vdot": lambda op, x, y: matmul(op, jnp.conj(x), y),
    "addmm addmv baddbmm": _added_to(matmul),
    "addbmm": _added_to(lambda op, x, y: jnp.einsum("bij,bjk->ik", widen(x), widen(y))),
}
