"""Takes arguments and results apart into arrays, and puts them together again.

PyTorch's own pytrees know only registered types, which leaves out plain dataclasses and the caches
of Transformers.
"""

import copy
import logging
import types
from collections import deque
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

import numpy as np
import torch

from hlo2cpp._names import KeyPath, spell

ARRAYS = (torch.Tensor, np.ndarray, np.generic)
_SEQUENCES = (tuple, list, deque)
_OPAQUE = (torch.nn.Module, type, types.ModuleType, types.FunctionType, logging.Logger)


class Tree:
    """The nesting of an example. A part that holds no leaf is static, and is not looked into."""

    def __init__(
        self,
        example: Any,
        path: KeyPath = (),
        leaf_types: tuple[type, ...] = ARRAYS,
        ancestors: tuple[int, ...] = (),
    ) -> None:
        self.example, self.path = example, path
        self.is_leaf = isinstance(example, leaf_types)
        is_container = isinstance(example, (Mapping, *_SEQUENCES))
        opens = id(example) not in ancestors and (is_container or _holds_an_array(example))
        inner_types = leaf_types if is_container else ARRAYS  # An object's numbers are settings.
        children = {
            key: Tree(part, (*path, _step(example, key)), inner_types, (*ancestors, id(example)))
            for key, part in (_parts(example) if opens else {}).items()
        }
        self._children = {} if all(c.is_static for c in children.values()) else children

    @property
    def is_static(self) -> bool:
        return not self.is_leaf and not self._children

    def ends(self) -> list["Tree"]:
        """The leaves and the static parts, in order."""
        return [end for child in self._children.values() for end in child.ends()] or [self]

    def leaves(self) -> list["Tree"]:
        return [end for end in self.ends() if end.is_leaf]

    def split(self, value: Any) -> list[Any]:
        """What `value` has in the place of each of the ends."""
        if not self._children:
            return [value]
        parts = _parts(value)
        if parts.keys() != self._children.keys():
            raise TypeError(f"'{spell(self.path)}' is not nested as the example was")
        return [end for key, child in self._children.items() for end in child.split(parts[key])]

    def beside(self, outline: Any) -> list[tuple["Tree", Any]]:
        """Each child, with its part of a dictionary that may lack some, or of a full list."""
        if isinstance(outline, Mapping) and outline.keys() <= self._children.keys():
            return [(child, outline.get(key)) for key, child in self._children.items()]
        if isinstance(outline, _SEQUENCES) and len(outline) == len(self._children):
            keys = self.example if isinstance(self.example, Mapping) else self._children
            return [(self._children[key], part) for key, part in zip(keys, outline, strict=True)]
        raise ValueError(f"'{spell(self.path)}' is not nested as {outline!r} is")

    def flatten(self, value: Any) -> list[Any]:
        """What `value` has in the place of each of the leaves."""
        return [v for v, end in zip(self.split(value), self.ends(), strict=True) if end.is_leaf]

    def build(self, leaves: Iterator[Any]) -> Any:
        """A copy of the example, with the next of these for each of its leaves."""
        if not self._children:
            return next(leaves) if self.is_leaf else self.example
        parts = {key: child.build(leaves) for key, child in self._children.items()}
        if isinstance(self.example, tuple):
            return tuple_like(self.example, list(parts.values()))
        built = copy.copy(self.example)
        for key, part in parts.items():
            if isinstance(built, MutableMapping | list | deque):
                built[key] = part
            else:
                object.__setattr__(built, key, part)  # It may be frozen.
        return built


def tuple_like(example: Any, items: list[Any]) -> Any:
    return getattr(example, "_make", type(example))(items)


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, _SEQUENCES):
        return dict(enumerate(value))
    if type(value) is dict:  # Sorted, as by JAX, so that one rule orders the buffers of both.
        return {key: value[key] for key in sorted(value, key=_rank)}
    if isinstance(value, MutableMapping):
        return dict(value.items())
    if isinstance(value, _OPAQUE + ARRAYS):
        return {}
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    named = {
        name: getattr(value, name) for name in slots if name[:2] != "__" and hasattr(value, name)
    }
    return named | dict(getattr(value, "__dict__", {}))


def _rank(key: Any) -> tuple[str, Any]:
    return type(key).__name__, key if isinstance(key, str | int) else 0


def _holds_an_array(value: Any) -> bool:
    pending, seen = [value], {}
    while pending:
        if isinstance(part := pending.pop(), ARRAYS):
            return True
        if id(part) not in seen:
            seen[id(part)] = part
            pending += _parts(part).values()
    return False


def _step(parent: Any, key: Any) -> str | int:
    if not isinstance(parent, _SEQUENCES):
        return str(key)
    fields = getattr(parent, "__match_args__", ())  # Of named tuples, such as that of topk.
    return fields[key] if fields else key
