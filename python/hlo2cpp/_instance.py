"""Calls the C interface of a generated library."""

import ctypes
import itertools
import os
import tempfile
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from ctypes import POINTER, byref, c_char_p, c_int, c_int64, c_size_t, c_uint64, c_void_p, py_object
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hlo2cpp._build import build_binding
from hlo2cpp._program import Arrays
from hlo2cpp._sparse import Pattern
from hlo2cpp._values import dtype_of, is_jax_array, to_buffer

Weights = Mapping[str, np.ndarray] | str | os.PathLike[str]  # The arrays, or their file.

_BUSY = 11  # The one status that leaves no error of its own.
_MISFITS = (3, 21, 22, 23)  # The statuses of shapes that no valid sizes give.


class _ArrayInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_char_p),
        ("rank", c_size_t),
        ("dims", POINTER(c_int64)),
    )


class _Pattern(ctypes.Structure):
    _fields_ = (
        ("rows", c_size_t),
        ("columns", c_size_t),
        ("column_starts", POINTER(c_int)),
        ("row_indices", POINTER(c_int)),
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


class _Argument(ctypes.Structure):
    _fields_ = (("dtype", py_object), ("rank", c_size_t), ("dims", POINTER(c_int64)))


class _Plan(ctypes.Structure):
    """As _binding.cc has it."""

    _fields_ = (
        ("run", c_void_p),
        ("instance", c_void_p),
        ("args", POINTER(_Argument)),
        ("num_args", c_size_t),
        ("results", py_object),
        ("num_results", c_size_t),
        ("empty", py_object),
        ("plain_types", py_object),
        ("dtype_name", py_object),
        ("convert", py_object),
        ("fail", py_object),
        ("fit_sizes", c_void_p),
        ("result_info_of", c_void_p),
    )


class _Buffer(NamedTuple):
    name: str
    dtype: np.dtype
    shape: tuple[int, ...]


class Instance:
    """One instance of a library's model. Calls from several threads take turns."""

    def __init__(self, file: Path, weights: Weights, threads: int) -> None:
        self._library, self._prefix = ctypes.CDLL(str(file)), file.stem
        if hasattr(self._library, f"{self._prefix}_init_options"):
            raise ValueError("the module is partitioned, so only a program on MPI ranks can run it")
        self._lock = threading.Lock()
        self.state = {buffer.name: (i, buffer) for i, buffer in enumerate(self._buffers("state"))}
        self.is_profiled = self._address("profile_print") is not None
        error = ctypes.create_string_buffer(1024)
        options = _Options(ctypes.sizeof(_Options), threads)
        options.error, options.error_size = ctypes.addressof(error), len(error)
        if not isinstance(weights, Mapping):
            options.weights_file = _c_string(weights)
        elif buffers := self._buffers("weight"):
            # The instance reads these for as long as it lasts, and the caller may change its own.
            self._weights = [to_buffer(weights[each.name], *each).copy() for each in buffers]
            addresses = [array.ctypes.data for array in self._weights]
            options.weights = (c_void_p * len(addresses))(*addresses)
            options.num_weights = len(addresses)
        self._handle = c_void_p()
        create = self._function("create_with", c_int, c_void_p, c_void_p)
        if create(byref(options), byref(self._handle)):
            raise RuntimeError(error.value.decode(errors="replace"))
        destroy = self._function("destroy", None, c_void_p)
        finalizer: Any = weakref.finalize(self, destroy, self._handle)
        finalizer.atexit = False  # A daemon thread could still be running it then.
        _instances.add(self)

    def result_names(self, function: str) -> list[str]:
        return [buffer.name for buffer in self._buffers(f"{function}_result".lstrip("_"))]

    def patterns(self, function: str) -> dict[int, Pattern]:
        """Of the sparse results, by position."""
        name = f"{function}_result_pattern".lstrip("_")
        if not hasattr(self._library, f"{self._prefix}_{name}"):
            return {}
        describe, patterns = self._function(name, POINTER(_Pattern), c_size_t), {}
        for position in range(len(self.result_names(function))):
            if pointer := describe(position):
                found = pointer.contents
                starts = np.array(found.column_starts[: found.columns + 1], np.intc)
                rows = np.array(found.row_indices[: starts[-1]], np.intc)
                patterns[position] = Pattern((found.rows, found.columns), rows, starts)
        return patterns

    def runner(self, function: str) -> Callable[[list[Any]], Arrays]:
        """From a value for each argument to an array for each result. The only function is ""."""
        args, results = (self._buffers(f"{function}_{r}".lstrip("_")) for r in ("arg", "result"))
        plain_types = {np.ndarray}
        fit_sizes = self._address(f"fit_sizes_{function}".rstrip("_"))

        def convert(value: Any, position: int) -> np.ndarray:
            if is_jax_array(value):
                plain_types.add(type(value))
            name, dtype, shape = args[position]
            return to_buffer(value, name, dtype, len(shape) if fit_sizes else shape)

        wanted = [
            _Argument(dtype, len(shape), None if fit_sizes else (c_int64 * len(shape))(*shape))
            for _, dtype, shape in args
        ]
        plan = _Plan(
            self._address(f"run_{function}".rstrip("_")),
            self._handle,
            (_Argument * len(args))(*wanted),
            len(args),
            [(result.shape, result.dtype) for result in results],
            len(results),
            np.empty,
            plain_types,
            "dtype",
            convert,
            self._failer(RuntimeError),
            fit_sizes,
            self._address(f"{function}_result_info_of".lstrip("_")),
        )
        make_caller = ctypes.PyDLL(str(build_binding())).MakeCaller
        make_caller.restype, make_caller.argtypes = py_object, [py_object]
        call, count = make_caller((ctypes.addressof(plan), plan)), len(args)

        def run(values: list[Any]) -> Arrays:
            if len(values) != count:
                raise TypeError(f"expected {count} arguments, not {len(values)}")
            with self._lock:
                return call(values)

        return run

    def read(self, name: str) -> np.ndarray:
        position, buffer = self.state[name]
        array = np.empty(buffer.shape, buffer.dtype)
        self._copy("read_state", position, array)
        return array

    def write(self, values: Mapping[str, Any]) -> None:
        """Changes nothing unless they all fit."""
        arrays = {
            self.state[name][0]: to_buffer(value, *self.state[name][1], role="state")
            for name, value in values.items()
        }
        for position, array in arrays.items():
            self._copy("write_state", position, array)

    def on_state(self, verb: str, text: str | os.PathLike[str], error: type[Exception]) -> None:
        """Resets what a name matches, or saves or loads a file."""
        if not self.state:
            raise error("the model has no state")
        self._call(f"{verb}_state", [_c_string(text)], error)

    def profile(self) -> str:
        write, libc = self._profiler("print", c_void_p), ctypes.CDLL(None)
        libc.fdopen.restype = c_void_p
        with tempfile.TemporaryFile("w+", encoding="utf-8") as file, self._lock:
            stream = c_void_p(libc.fdopen(os.dup(file.fileno()), b"w"))
            write(self._handle, stream)
            libc.fclose(stream)
            file.seek(0)
            return file.read()

    def reset_profile(self) -> None:
        with self._lock:
            self._profiler("reset")(self._handle)

    def _profiler(self, verb: str, *parameters: Any) -> Any:
        if not self.is_profiled:
            raise RuntimeError("the model has no profile; compile it with profile=True")
        return self._function(f"profile_{verb}", None, c_void_p, *parameters)

    def _copy(self, name: str, position: int, array: np.ndarray) -> None:
        operands = [c_size_t(position), c_void_p(array.ctypes.data), c_size_t(array.nbytes)]
        self._call(name, operands, RuntimeError)

    def _call(self, name: str, operands: Sequence[Any], error: type[Exception]) -> None:
        function = self._function(name, c_int, c_void_p, *map(type, operands))
        with self._lock:
            if status := function(self._handle, *operands):
                self._failer(error)(status)

    def _failer(self, error: type[Exception]) -> Callable[[int], None]:
        handle, explain = self._handle, self._function("error", c_char_p, c_void_p)
        describe = self._function("status_message", c_char_p, c_int)

        def fail(status: int) -> None:
            text = (describe(status) if status == _BUSY else explain(handle)).decode(
                errors="replace"
            )
            raise ValueError(text) if status in _MISFITS else error(text)

        return fail

    def _address(self, name: str) -> int | None:
        function = getattr(self._library, f"{self._prefix}_{name}", None)
        return None if function is None else ctypes.cast(function, c_void_p).value

    def _function(self, name: str, result: Any, *parameters: Any) -> Any:
        function = self._library[f"{self._prefix}_{name}"]
        function.restype, function.argtypes = result, parameters
        return function

    def _buffers(self, role: str) -> list[_Buffer]:
        if not hasattr(self._library, f"{self._prefix}_{role}_info"):
            return []
        describe = self._function(f"{role}_info", POINTER(_ArrayInfo), c_size_t)
        infos = (
            found.contents for found in itertools.takewhile(bool, map(describe, itertools.count()))
        )
        return [
            _Buffer(info.name.decode(), dtype_of(info.type.decode()), tuple(info.dims[: info.rank]))
            for info in infos
        ]


def _c_string(text: str | os.PathLike[str]) -> c_char_p:
    if b"\0" in os.fsencode(text):
        raise ValueError(f"{text!r} has a null character")
    return c_char_p(os.fsencode(text))


def _renew_locks() -> None:
    """A fork can copy a lock that is held."""
    for instance in _instances:
        instance._lock = threading.Lock()


_instances: weakref.WeakSet[Instance] = weakref.WeakSet()
os.register_at_fork(after_in_child=_renew_locks)
