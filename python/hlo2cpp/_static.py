"""Watches the parts of arguments that were compiled in, and so must not differ between calls."""

import io
import pickle
import types
from typing import Any

_IMMUTABLE = (str, bytes, int, float, complex, types.NoneType)
_KNOWN_BY_IDENTITY = (type, types.FunctionType, types.BuiltinFunctionType, types.ModuleType)


class Static:
    """A value such as a string or an object of settings, as it is when this is made."""

    def __init__(self, name: str, value: Any) -> None:
        self._name, self._value = name, value
        self._contents = None if _is_immutable(value) else _contents(value)

    @property
    def can_change(self) -> bool:
        return self._contents is not None

    def check(self, given: Any) -> None:
        self.check_unchanged()
        value = self._value
        if given is not value and not (type(given) is type(value) and given == value):
            raise ValueError(f"'{self._name}' was compiled as {value!r}, not {given!r}")

    def check_unchanged(self) -> None:
        if self.can_change and _contents(self._value) != self._contents:
            raise ValueError(
                f"the static '{self._name}' has changed since it was compiled; compile it again"
            )


def _is_immutable(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_immutable, value))
    return isinstance(value, _IMMUTABLE + _KNOWN_BY_IDENTITY)


class _Recorder(pickle.Pickler):
    """Its output is only compared, so an identity can stand for what cannot be pickled."""

    def reducer_override(self, value: Any) -> Any:
        if value is int:
            return NotImplemented
        if not isinstance(value, _KNOWN_BY_IDENTITY):
            try:
                parts = value.__reduce_ex__(4)
            except Exception:  # Each class has its own way to refuse.
                parts = None
            if isinstance(parts, tuple):
                # The function that would rebuild it is left out, and its items are listed.
                _, args, state, items, pairs = (*parts, None, None, None)[:5]
                return int, (), (args, state, list(items or ()), list(pairs or ()))
        return int, (id(value),)


def _contents(value: Any) -> bytes:
    stream = io.BytesIO()
    _Recorder(stream, protocol=4).dump(value)
    return stream.getvalue()
