"""Records all that a model can reach, so that its changes can be seen and then undone."""

import functools
import inspect
import logging
import operator
import sys
import types
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch

from hlo2cpp._names import KeyPath, spell
from hlo2cpp._torch.trees import tuple_like

_REGISTRIES = ("_parameters", "_buffers", "_modules")
_NOT_PARTS = (type, types.ModuleType, logging.Logger)
_LIBRARIES = {"torch", *sys.stdlib_module_names}
# Within one another. Enough for a cache of caches of layers; further lies the whole application.
_MOST_PLAIN_OBJECTS = 3

Setter = Callable[[Any], None]


class Place(NamedTuple):
    value: Any
    assign: Setter
    owner: KeyPath  # The attribute or variable that holds it, perhaps within lists and tuples.


def name_of(path: KeyPath) -> str:
    """As in a `state_dict`."""
    return spell(tuple(key for key in path if key not in _REGISTRIES))


def is_registered(path: KeyPath) -> bool:
    return len(path) > 1 and path[-2] in _REGISTRIES


class Snapshot:
    """The attributes of modules, what containers hold, and the variables that functions use.

    It does not copy the tensors' elements.
    """

    def __init__(self, roots: dict[KeyPath, Any]) -> None:
        self.places: dict[KeyPath, Place] = {}
        self._seen: set[int] = set()
        self._undo: list[Callable[[], Any]] = []
        for path, root in roots.items():
            self._visit(path, Place(root, _cannot_assign, path), 0)

    def of_type(self, kind: Any) -> dict[KeyPath, Any]:
        return {path: p.value for path, p in self.places.items() if isinstance(p.value, kind)}

    def restore(self) -> None:
        for undo in self._undo:
            undo()

    def _visit(self, path: KeyPath, place: Place, plain_objects: int) -> None:
        value = place.value
        self.places[path] = place
        if isinstance(value, torch.Tensor) or id(value) in self._seen:
            return
        if not isinstance(value, tuple):
            self._seen.add(id(value))
        is_container = isinstance(value, tuple | list | deque | dict | set)
        if not is_container and not isinstance(value, torch.nn.Module | types.FunctionType):
            plain_objects += 1
        if isinstance(value, _NOT_PARTS) or plain_objects > _MOST_PLAIN_OBJECTS:
            return
        for key, part, assign in self._parts(place):
            inner = (*path, key if isinstance(key, int) else str(key))
            owner = place.owner if is_container and not is_registered(inner) else inner
            self._visit(inner, Place(part, assign, owner), plain_objects)

    def _parts(self, place: Place) -> Iterator[tuple[Any, Any, Setter]]:
        value: Any = place.value
        if isinstance(value, tuple):
            items = list(value)

            def replace(index: int, item: Any) -> None:
                items[index] = item
                place.assign(tuple_like(value, items))

            yield from ((i, item, functools.partial(replace, i)) for i, item in enumerate(value))
        elif isinstance(value, list | deque | dict | set):
            yield from self._items(value)
        elif isinstance(value, types.FunctionType):
            for name, part, assign in _variables(value):
                self._undo.append(functools.partial(assign, part))
                yield name, part, assign
        elif isinstance(value, types.MethodType):
            yield "self", value.__self__, _cannot_assign
        elif isinstance(value, functools.partial):
            state = value.func, value.args, value.keywords, vars(value)
            rebind = place.value.__setstate__
            self._undo.append(functools.partial(rebind, state))
            yield "func", value.func, _cannot_assign
            yield "args", value.args, lambda args: rebind((state[0], args, *state[2:]))
            yield "keywords", value.keywords, _cannot_assign
        elif isinstance(value, torch.Generator):
            self._undo.append(functools.partial(value.set_state, value.get_state()))
        elif isinstance(getattr(value, "__dict__", None), dict):
            yield from self._items(vars(value))

    def _items(self, container: Any) -> Iterator[tuple[Any, Any, Setter]]:
        saved = list(container.items() if isinstance(container, dict) else container)
        self._undo.append(functools.partial(_refill, container, saved))
        if not isinstance(container, set):
            for key, item in saved if isinstance(container, dict) else enumerate(saved):
                yield key, item, functools.partial(operator.setitem, container, key)


def _variables(function: Any) -> Iterator[tuple[str, Any, Setter]]:
    """Those that it closes over, and the globals that could be or hold a part of a model."""
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if cell != types.CellType():  # It is not empty.
            yield name, cell.cell_contents, functools.partial(setattr, cell, "cell_contents")
    scope = function.__globals__
    if scope.get("__name__", "").partition(".")[0] in _LIBRARIES:
        return
    for name in _names_in(function.__code__):
        value = scope.get(name)
        is_neighbour = inspect.isfunction(value) and value.__globals__ is scope
        if is_neighbour or isinstance(value, torch.Tensor | torch.nn.Module | list | dict | int):
            yield name, value, functools.partial(operator.setitem, scope, name)


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in filter(inspect.iscode, code.co_consts):
        yield from _names_in(constant)


def _refill(container: Any, saved: list[Any]) -> None:
    def identities(items: Any) -> list[int]:
        return [id(x) for item in items for x in (item if isinstance(container, dict) else [item])]

    now = container.items() if isinstance(container, dict) else container
    if identities(now) != identities(saved):
        container.clear()
        (container.update if isinstance(container, dict | set) else container.extend)(saved)


def _cannot_assign(value: Any) -> None:
    raise AssertionError("only a tensor or a tuple is ever replaced")


class Backup:
    """A copy of a tensor's elements."""

    def __init__(self, tensor: torch.Tensor) -> None:
        self._tensor, self._view, self._version = tensor, tensor.data, _version(tensor)
        self.value = tensor.detach().clone()

    def is_written(self) -> bool:
        """Some writes leave the version alone: those of batch norm, and any through `data`."""
        return _version(self._tensor) != self._version or not _are_equal(self._tensor, self.value)

    def restore(self) -> None:
        if self.is_written():
            self._tensor.data = self._view.copy_(self.value)


@contextmanager
def undone(roots: dict[KeyPath, Any]) -> Iterator[tuple[Snapshot, dict[int, Backup]]]:
    """Yields a snapshot, and a backup for the `id` of each tensor. It ends by restoring them."""
    snapshot = Snapshot(roots)
    tensors = {id(tensor): tensor for tensor in snapshot.of_type(torch.Tensor).values()}
    backups = {key: Backup(tensor) for key, tensor in tensors.items()}
    try:
        yield snapshot, backups
    finally:
        snapshot.restore()
        for backup in backups.values():
            backup.restore()


@contextmanager
def ordinary_tensors(roots: dict[KeyPath, Any]) -> Iterator[None]:
    """Meanwhile replaces those made in inference mode, which can be neither traced nor watched."""
    snapshot = Snapshot(roots)
    copies: dict[int, torch.Tensor] = {}
    try:
        for path, tensor in snapshot.of_type(torch.Tensor).items():
            if tensor.is_inference():
                copy = tensor.clone()
                if isinstance(tensor, torch.nn.Parameter):
                    copy = torch.nn.Parameter(copy, tensor.requires_grad)
                snapshot.places[path].assign(copies.setdefault(id(tensor), copy))
        yield
    finally:
        snapshot.restore()


def _version(tensor: torch.Tensor) -> int:
    return 0 if tensor.is_inference() else tensor._version


def _are_equal(a: torch.Tensor, b: torch.Tensor) -> bool:
    if a.layout != torch.strided or a.is_quantized or a.is_meta:
        return True
    if (a.shape, a.dtype) != (b.shape, b.dtype):
        return False
    return torch.equal(a, b) or bool(((a == b) | (a.isnan() & b.isnan())).all())
