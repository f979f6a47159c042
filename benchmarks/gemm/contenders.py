"""Each implementation of a matrix product, behind one interface."""

import ctypes
import sys
from ctypes import byref, c_char, c_char_p, c_int, c_int64, c_size_t, c_void_p
from functools import partial
from pathlib import Path
from typing import Protocol

import jax
import jaxlib
import numpy as np

from benchmarks.compiled import call_on
from benchmarks.gemm.suite import Product
from benchmarks.harness import Call, address, writing


class Contender(Protocol):
    version: str

    def calls(self, product: Product, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> list[Call]:
        """Each way that it has to multiply `a` by `b`. They may leave the result in `c`."""


def load(name: str) -> ctypes.CDLL:
    """Prefers the library of Python's own environment to the system's."""
    beside_python = Path(sys.prefix, "lib", name)
    return ctypes.CDLL(str(beside_python) if beside_python.exists() else name)


class Generated:
    """The libraries that were built from hlo2cpp's output into `folder`."""

    def __init__(self, folder: Path, version: str) -> None:
        self._folder = folder
        self.version = version

    def calls(self, product: Product, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> list[Call]:
        return [call_on(ctypes.CDLL(str(self._folder / f"{product.name}.so")), [a, b], c)]


class OpenBlas:
    _ROW_MAJOR, _AS_IS, _TRANSPOSED = 101, 111, 112

    def __init__(self) -> None:
        self._library = load("libopenblas.so.0")
        self._library.openblas_get_config.restype = c_char_p
        self._library.openblas_get_corename.restype = c_char_p
        number = self._library.openblas_get_config().decode().split()[1]
        self.version = f"{number}, {self._library.openblas_get_corename().decode()} kernels"

    def calls(self, product: Product, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> list[Call]:
        gemm = self._library.cblas_sgemm if product.element == "f32" else self._library.cblas_dgemm
        scalar = ctypes.c_float if product.element == "f32" else ctypes.c_double
        n = product.side
        orders = (
            self._ROW_MAJOR,
            self._AS_IS,
            self._TRANSPOSED if product.transposed else self._AS_IS,
        )
        operands = scalar(1), address(a), n, address(b), n, scalar(0), address(c), n
        return [writing(c, gemm, *orders, product.rows, n, n, *operands)]


class OneDnn:
    """Its sgemm and its matmul primitive have different kernels. Neither takes f64."""

    _CPU, _IN_ORDER, _F32 = 1, 1, 3
    _SOURCE, _WEIGHTS, _DESTINATION = 1, 33, 17

    class _Argument(ctypes.Structure):
        _fields_ = (("role", c_int), ("memory", c_void_p))

    def __init__(self) -> None:
        self._library = load("libdnnl.so.3")
        self._library.dnnl_version.restype = ctypes.POINTER(c_int)
        self.version = ".".join(map(str, self._library.dnnl_version()[:3]))
        self._engine = self._create("engine_create", self._CPU, c_size_t(0))
        self._stream = self._create("stream_create", self._engine, self._IN_ORDER)

    def calls(self, product: Product, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> list[Call]:
        if product.element != "f32":
            return []
        return [self._sgemm(product, a, b, c), self._matmul(a, b.T if product.transposed else b, c)]

    def _create(self, function: str, *arguments: object) -> c_void_p:
        handle = c_void_p()
        if status := self._library[f"dnnl_{function}"](byref(handle), *arguments):
            raise RuntimeError(f"dnnl_{function} failed with status {status}")
        return handle

    def _sgemm(self, product: Product, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> Call:
        m, n = c_int64(product.rows), c_int64(product.side)
        orders = c_char(b"N"), c_char(b"T" if product.transposed else b"N")
        operands = ctypes.c_float(1), address(a), n, address(b), n, ctypes.c_float(0), address(c), n
        return writing(c, self._library.dnnl_sgemm, *orders, m, n, n, *operands)

    def _matmul(self, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> Call:
        layouts, arguments = [], (self._Argument * 3)()
        for i, (role, array) in enumerate(
            {self._SOURCE: a, self._WEIGHTS: b, self._DESTINATION: c}.items()
        ):
            sizes = (c_int64 * 2)(*array.shape)
            strides = (c_int64 * 2)(*(stride // array.itemsize for stride in array.strides))
            layout = self._create("memory_desc_create_with_strides", 2, sizes, self._F32, strides)
            memory = self._create("memory_create", layout, self._engine, address(array))
            layouts.append(layout)
            arguments[i] = self._Argument(role, memory)
        source, weights, destination = layouts
        plan = self._create(
            "matmul_primitive_desc_create", self._engine, source, weights, None, destination, None
        )
        primitive = self._create("primitive_create", plan)
        execute = self._library.dnnl_primitive_execute
        return writing(c, execute, primitive, self._stream, len(arguments), arguments)


class Xla:
    def __init__(self) -> None:
        jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_enable_x64", True)
        jax.config.update("jax_cpu_enable_async_dispatch", False)
        self.version = f"from jaxlib {jaxlib.__version__}"

    def calls(self, product: Product, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> list[Call]:
        contracted = ((1,), (int(product.transposed),))
        dot = jax.jit(partial(jax.lax.dot_general, dimension_numbers=(contracted, ((), ()))))
        left, right = jax.device_put(a), jax.device_put(b)
        return [lambda: dot(left, right).block_until_ready()]
