"""What an entry of the table is given, and the conventions of PyTorch that entries share.

An entry is a function of an `Op` and then of the arguments in the op's schema, with arrays for
tensors. Its results are converted to the types that PyTorch inferred, and gain or lose dimensions
of size 1 to match their shapes, so no entry has to act on `keepdim`. It is not called if all its
results are empty. Any size, and any number among its arguments, may be symbolic: see `sizes`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import torch
from jax import Array, lax

from hlo2cpp._aten import symbols
from hlo2cpp._aten.sizes import Size, is_fixed

Entry = Callable[..., Any]
# Each key names ATen ops, with spaces between them. A name without an overload stands for all.
Table = dict[str, Entry]

Ints = Sequence[int]
Dims = int | Ints | None
Number = bool | int | float | complex


class UnsupportedError(ValueError):
    """The program does something that has no translation."""


@dataclass(frozen=True)
class Op:
    """One use of an op."""

    # Its positional arguments and its results as PyTorch traced them: tensors without data.
    operands: Sequence[Any]
    results: Sequence[Any]
    draw_key: Callable[[], Array]
    symbol_values: symbols.Values = field(default_factory=dict)

    @property
    def shape(self) -> tuple[Size, ...]:
        return self.sizes(self.results[0].shape)

    def sizes(self, traced: Sequence[Any]) -> tuple[Size, ...]:
        """From PyTorch's. To compare one of those would give the answer for the example alone."""
        values = self.symbol_values
        return tuple(symbols.evaluate(symbols.expression_of(size), values) for size in traced)

    @property
    def dtype(self) -> np.dtype:
        return numpy_dtype(self.results[0].dtype)

    @property
    def common_dtype(self) -> np.dtype:
        """The type in which its first two operands are compared."""
        # `result_type` would ask a symbolic number for its value.
        stand_ins = {torch.SymBool: False, torch.SymInt: 0, torch.SymFloat: 0.0}
        operands = (stand_ins.get(type(x), x) for x in self.operands[:2])
        return numpy_dtype(torch.result_type(*operands))

    def promote(self, value: Any) -> Array:
        """Converts an operand to the type that the first result is computed in."""
        return cast(value, math_dtype(self.dtype))


def numpy_dtype(dtype: torch.dtype) -> np.dtype:
    name = str(dtype).removeprefix("torch.")
    require(hasattr(jnp, name) and dtype != torch.complex32, f"the type {dtype}")
    return np.dtype(getattr(jnp, name))


def math_dtype(dtype: np.dtype) -> np.dtype:
    """PyTorch computes narrow floats in f32, and rounds only an op's result."""
    is_narrow = jnp.issubdtype(dtype, jnp.floating) and dtype.itemsize < 4
    return np.dtype(np.float32) if is_narrow else dtype


def widen(x: Array) -> Array:
    return cast(x, math_dtype(x.dtype))


def is_float(x: Any) -> bool:
    """Whether it is real or complex, as opposed to an integer or a bool."""
    return jnp.issubdtype(x.dtype, jnp.inexact)


def cast(value: Any, dtype: Any) -> Array:
    """Converts an array or a number as PyTorch does: integers wrap, and imaginary parts go."""
    dtype = np.dtype(dtype)
    if not is_fixed(value):
        value = jnp.asarray(value)
    if jnp.iscomplexobj(value) and dtype.kind not in "cb":
        value = value.real
    if isinstance(value, Number):
        with np.errstate(over="ignore"):
            return jnp.asarray(np.asarray(value).astype(dtype))
    if is_float(value) and dtype.kind in "iu" and dtype.itemsize < 4:
        value = lax.convert_element_type(value, np.int32)  # HLO would saturate.
    return lax.convert_element_type(value, dtype)


def where(condition: Any, x: Any, y: Any) -> Array:
    """As `jnp.where`, whose uses share a function in the HLO, and so the first's source line."""
    x, y = (case if is_fixed(case) else jnp.asarray(case) for case in (x, y))
    dtype = jnp.result_type(x, y)
    shape = jnp.broadcast_shapes(*map(jnp.shape, (condition, x, y)))
    cases = cast(condition, bool), cast(x, dtype), cast(y, dtype)
    return lax.select(*(jnp.broadcast_to(case, shape) for case in cases))


def lowest(dtype: np.dtype) -> Number:
    if dtype.kind in "iu":
        return int(np.iinfo(dtype).min)
    return False if dtype.kind == "b" else -np.inf


def highest(dtype: np.dtype) -> Number:
    if dtype.kind in "iu":
        return int(np.iinfo(dtype).max)
    return True if dtype.kind == "b" else np.inf


def axes(x: Array, dims: Dims) -> tuple[int, ...]:
    """The axes to reduce. To name none is to name all, and a scalar accepts 0 and -1."""
    dims = [dims] if isinstance(dims, int) else dims
    return tuple(dim % x.ndim for dim in dims) if dims and x.ndim else tuple(range(x.ndim))


def along(x: Array, dim: int) -> tuple[Array, int]:
    """An array and the axis that `dim` names. A scalar counts as a vector of one element."""
    return (x, dim % x.ndim) if x.ndim else (x.reshape(1), 0)


def on_axis(vector: Any, axis: int, rank: int) -> Array:
    """Shapes a vector so that it broadcasts along one axis of an array."""
    return lax.expand_dims(vector, [other for other in range(rank) if other != axis % rank])


def per_axis(values: int | Ints, rank: int) -> list[int]:
    """A single stride or size applies to every spatial axis."""
    values = list(values) if isinstance(values, Sequence) else [values]
    return values * rank if len(values) == 1 else values


def require(condition: Any, what: str) -> None:
    if not condition:
        raise UnsupportedError(f"{what} is not supported")


def require_fixed(sizes: Sequence[Size], what: str) -> None:
    require(is_fixed(*sizes), f"choosing {what} at run time")


def identity(op: Op, x: Array, *_: Any) -> Array:
    return x


def plain(function: Callable[..., Any]) -> Entry:
    """The entry for a function that takes the op's arguments as they are."""
    return lambda op, *arguments: function(*arguments)


def promoted(function: Callable[..., Any]) -> Entry:
    """The entry for a function of tensors or numbers, which all become the result's type."""
    return lambda op, *operands: function(*jax.tree.map(op.promote, operands))
