"""Calls the C interface of a generated library."""

import ctypes
import itertools
import os
import re
import threading
import weakref
from collections.abc import Mapping, Sequence
from ctypes import POINTER, byref, c_char_p, c_int, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hlo2cpp._values import to_buffer

_TYPE_WORDS = {"s": "int", "u": "uint", "f": "float", "bf": "bfloat", "c": "complex"}


class _ArrayInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_char_p),
        ("rank", c_size_t),
        ("dims", POINTER(c_int64)),
    )


class _Options(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("threads", c_int),
        ("arena", c_void_p),
        ("arena_size", c_size_t),
        ("parallel_for", c_void_p),
        ("pool", c_void_p),
        ("seed", c_uint64),
        ("weights", POINTER(c_void_p)),
        ("num_weights", c_size_t),
        ("weights_file", c_char_p),
        ("user_data", c_void_p),
        ("error", c_char_p),
        ("error_size", c_size_t),
        ("map_weights", c_int),
    )


class _Buffer(NamedTuple):
    name: str
    dtype: np.dtype
    shape: tuple[int, ...]


def _dtype(hlo_type: str) -> np.dtype:
    """`f8e4m3fn` is `float8_e4m3fn`, which NumPy knows through ml_dtypes."""
    if parts := re.fullmatch(r"([a-z]+)(\d+)(.*)", hlo_type):
        kind, bits, layout = parts.groups()
        return np.dtype(f"{_TYPE_WORDS[kind]}{bits}_{layout}".rstrip("_"))
    return np.dtype(bool)


def _pointers(arrays: Sequence[np.ndarray]) -> ctypes.Array[c_void_p]:
    return (c_void_p * len(arrays))(*[array.ctypes.data for array in arrays])


class Instance:
    """One instance of a library's model. Calls from several threads take turns."""

    def __init__(self, file: Path, weights: Mapping[str, np.ndarray], threads: int) -> None:
        self._library, self._prefix = ctypes.CDLL(str(file)), file.stem
        self._args, self._results = self._buffers("arg"), self._buffers("result")
        self._run = self._function("run", c_int, c_void_p, c_void_p, c_size_t, c_void_p, c_size_t)
        self._locks: dict[int, threading.Lock] = {}
        # The instance reads these for as long as it lasts, and the caller may change the originals.
        self._weights = [
            to_buffer(weights[buffer.name], *buffer).copy() for buffer in self._buffers("weight")
        ]
        options = _Options(ctypes.sizeof(_Options), threads, num_weights=len(self._weights))
        if self._weights:
            options.weights = _pointers(self._weights)
        self._handle = c_void_p()
        create = self._function("create_with", c_int, c_void_p, c_void_p)
        self._check(create(byref(options), byref(self._handle)))
        destroy = self._function("destroy", None, c_void_p)
        finalizer: Any = weakref.finalize(self, destroy, self._handle)
        finalizer.atexit = False  # A daemon thread could still be running it then.

    def run(self, values: Sequence[Any]) -> list[np.ndarray]:
        if len(values) != len(self._args):
            raise TypeError(f"expected {len(self._args)} arguments, not {len(values)}")
        args = [to_buffer(value, *buffer) for value, buffer in zip(values, self._args, strict=True)]
        results = [np.empty(buffer.shape, buffer.dtype) for buffer in self._results]
        # One for each process, since a fork can copy a lock that is held.
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            self._check(
                self._run(
                    self._handle, _pointers(args), len(args), _pointers(results), len(results)
                )
            )
        return results

    def _function(self, name: str, result: Any, *parameters: Any) -> Any:
        function = self._library[f"{self._prefix}_{name}"]
        function.restype, function.argtypes = result, parameters
        return function

    def _buffers(self, role: str) -> list[_Buffer]:
        describe = self._function(f"{role}_info", POINTER(_ArrayInfo), c_size_t)
        infos = (
            found.contents for found in itertools.takewhile(bool, map(describe, itertools.count()))
        )
        return [
            _Buffer(info.name.decode(), _dtype(info.type.decode()), tuple(info.dims[: info.rank]))
            for info in infos
        ]

    def _check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self._function("status_message", c_char_p, c_int)(status).decode())
