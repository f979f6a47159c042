"""Python's arithmetic on numbers that are 0-d arrays: those that `item()` takes from tensors, and
the floats and truth values that follow from sizes.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import torch

_OPERATORS = "abs add and_ eq floordiv ge gt le lt mod mul ne neg or_ pos pow sub truediv"
_FUNCTIONS = "acos asin atan cos cosh log2 sin sinh sqrt tan tanh"


def _of_a_float(name: str) -> Callable[[Any], Any]:
    return lambda x: getattr(jnp, name)(x.astype(jnp.float64))


OPS: dict[Any, Callable[..., Any]] = {
    **{getattr(operator, name): getattr(operator, name) for name in _OPERATORS.split()},
    math.ceil: lambda x: jnp.ceil(x).astype(jnp.int64),
    math.floor: lambda x: jnp.floor(x).astype(jnp.int64),
    math.trunc: lambda x: x.astype(jnp.int64),
    torch.sym_float: lambda x: x.astype(jnp.float64),
    torch.sym_int: lambda x: x.astype(jnp.int64),
    torch.sym_ite: jnp.where,
    torch.sym_max: jnp.maximum,
    torch.sym_min: jnp.minimum,
    torch.sym_not: jnp.logical_not,
    torch.sym_sum: sum,
    torch.sym_sqrt: _of_a_float("sqrt"),
    round: lambda x: jnp.rint(x).astype(jnp.int64),
    **{getattr(torch, f"_sym_{name}"): _of_a_float(name) for name in _FUNCTIONS.split()},
}


def call(target: Any, operands: Sequence[Any]) -> Any:
    return OPS[target](*jax.tree.map(jnp.asarray, operands))
