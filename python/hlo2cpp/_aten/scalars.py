"""Python's arithmetic on the numbers that `item()` takes from tensors. Each is a 0-d array."""

import math
import operator
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import torch

_OPERATORS = "abs add and_ eq floordiv ge gt le lt mod mul ne neg or_ pos pow sub truediv"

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
    torch.sym_sqrt: lambda x: jnp.sqrt(x.astype(jnp.float64)),
}
