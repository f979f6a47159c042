"""Finds an op's entry, and fits a node's arguments to it."""

import functools
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import torch

from hlo2cpp._aten import stand_ins
from hlo2cpp._aten.op import Entry, Op, Table, require
from hlo2cpp._aten.ops import (
    attention,
    bessel,
    convolutions,
    factories,
    fourier,
    gathers,
    histograms,
    linalg,
    norms,
    pointwise,
    pooling,
    products,
    random,
    recurrent,
    reductions,
    resizing,
    scatters,
    shapes,
    sorting,
    special,
    strides,
)

FAMILIES = (
    attention,
    bessel,
    convolutions,
    factories,
    fourier,
    gathers,
    histograms,
    linalg,
    norms,
    pointwise,
    pooling,
    products,
    random,
    recurrent,
    reductions,
    resizing,
    scatters,
    shapes,
    sorting,
    special,
    strides,
)

# These say where a result lives, or give it the type that the walk converts it to anyway.
_STORAGE_OPTIONS = {"device", "dtype", "layout", "memory_format", "non_blocking", "pin_memory"}


def _by_name(*tables: Table) -> Table:
    return {name: entry for t in tables for names, entry in t.items() for name in names.split()}


ENTRIES = _by_name(*(family.OPS for family in FAMILIES))
_RANDOM_ENTRIES = _by_name(random.OPS)


def find(target: Any, entries: Table = ENTRIES) -> Entry | None:
    if not isinstance(target, torch._ops.OpOverload) or target._schema.is_mutable:
        return None
    name = str(target).removeprefix("aten.").removeprefix(f"{stand_ins.NAMESPACE}.")
    return entries.get(name) or entries.get(name.rpartition(".")[0])


def is_random(node: torch.fx.Node) -> bool:
    """Some ops draw only in training."""
    if find(node.target, _RANDOM_ENTRIES) is None:
        return False
    arguments = _bind(node.target._schema, node.args, node.kwargs)
    return not any(a.name in ("train", "training") and value is False for a, value in arguments)


def call(entry: Entry, op: Op, schema: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    """Passes every argument that `entry` takes. Any other must have its default value."""
    most_positional, keywords = _parameters(entry)
    positional, named = [], {}
    for i, (argument, value) in enumerate(_bind(schema, args, kwargs)):
        if not argument.kwarg_only and i < most_positional:
            positional.append(value)
        elif argument.name in keywords:
            named[argument.name] = value
        elif argument.name not in _STORAGE_OPTIONS:
            default = argument.default_value
            is_default = type(value) in (type(default), int, float) and value == default
            require(is_default, f"its argument '{argument.name}'")
    return entry(op, *positional, **named)


def _bind(schema: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[tuple[Any, Any]]:
    """Each argument of the schema, with its value."""
    rest = [kwargs.get(a.name, a.default_value) for a in schema.arguments[len(args) :]]
    return list(zip(schema.arguments, [*args, *rest], strict=True))


@functools.cache
def _parameters(entry: Entry) -> tuple[float, set[str]]:
    """How many of an op's arguments an entry takes by position, and which it takes by name."""
    signature = inspect.getfullargspec(entry)
    return float("inf") if signature.varargs else len(signature.args) - 1, set(signature.kwonlyargs)
