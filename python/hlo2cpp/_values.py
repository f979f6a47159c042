"""Converts what callers pass to NumPy arrays, without importing any framework."""

import re
import sys
from typing import Any

import ml_dtypes
import numpy as np

# What JAX makes of 64-bit values, unless it is told to keep them.
_NARROWED = {"float64": "float32", "int64": "int32", "uint64": "uint32", "complex128": "complex64"}
_TYPE_WORDS = {"s": "int", "u": "uint", "f": "float", "bf": "bfloat", "c": "complex"}


def dtype_of(hlo_type: str) -> np.dtype:
    """`f8e4m3fn` is `float8_e4m3fn`, which NumPy knows through ml_dtypes."""
    if parts := re.fullmatch(r"([a-z]+)(\d+)(.*)", hlo_type):
        kind, bits, layout = parts.groups()
        return np.dtype(f"{_TYPE_WORDS[kind]}{bits}_{layout}".rstrip("_"))
    return np.dtype(bool)


def is_tensor(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def is_random_key(value: Any) -> bool:
    jax = sys.modules.get("jax")
    if jax is None or not isinstance(value, jax.Array | jax.ShapeDtypeStruct):
        return False
    return jax.dtypes.issubdtype(value.dtype, jax.dtypes.prng_key)


def is_jax_array(value: Any) -> bool:
    jax = sys.modules.get("jax")
    return jax is not None and isinstance(value, jax.Array) and not is_random_key(value)


def to_numpy(value: Any) -> np.ndarray:
    if is_random_key(value):
        return np.asarray(sys.modules["jax"].random.key_data(value))
    if is_tensor(value):
        torch = sys.modules["torch"]
        if narrow := getattr(ml_dtypes, str(value.dtype).removeprefix("torch."), None):
            bits = value.detach().view(getattr(torch, f"int{8 * value.dtype.itemsize}"))
            return to_numpy(bits).view(narrow)
        return value.numpy(force=True)
    return np.asarray(value)


def to_tensor(array: np.ndarray) -> Any:
    """A copy, made through its bytes, since PyTorch takes no narrow floats from NumPy."""
    torch, name = sys.modules["torch"], array.dtype.name
    if hasattr(ml_dtypes, name):
        return to_tensor(array.view(f"i{array.itemsize}")).view(getattr(torch, name))
    return torch.from_numpy(np.array(array, name))


def require_dense(value: Any, name: str) -> None:
    """Refuses a tensor that is more or less than an array of numbers."""
    if is_tensor(value):
        kinds = [kind for kind in ("meta", "nested", "quantized") if getattr(value, f"is_{kind}")]
        if value.layout != sys.modules["torch"].strided:
            kinds.append(str(value.layout).removeprefix("torch."))
        if kinds:
            raise ValueError(f"'{name}' must be a dense tensor with values, not a {kinds[0]} one")


def to_array(value: Any, name: str) -> np.ndarray:
    """As `to_numpy`, for the argument `name`, whose meaning must survive."""
    if type(value) is np.ndarray:
        return value
    if np.ma.is_masked(np.ma.asarray(value) if isinstance(value, list | tuple) else value):
        raise ValueError(f"argument '{name}' is masked; pass its filled(), or its mask beside it")
    require_dense(value, name)
    return to_numpy(value)


def convert(array: np.ndarray, name: str, dtype: np.dtype) -> np.ndarray:
    """Floats are rounded, but an integer must fit."""
    if array.dtype != dtype and "int" in dtype.name and array.size:
        limits = ml_dtypes.iinfo(dtype)
        for extreme in int(array.min()), int(array.max()):
            if not limits.min <= extreme <= limits.max:
                raise OverflowError(f"argument '{name}' holds {extreme}, which is no {dtype}")
    return array.astype(dtype, copy=False)


def to_buffer(
    value: Any, name: str, dtype: np.dtype, shape: tuple[int, ...] | int, role: str = "argument"
) -> np.ndarray:
    """A dense array for the argument `name`. It converts only the types that JAX would.

    `shape` is only a rank if the dimensions are left to the model to check.
    """
    array = to_array(value, name)
    if isinstance(shape, int):
        if array.ndim != shape:
            raise ValueError(f"{role} '{name}' has the shape {array.shape}, and needs rank {shape}")
    elif array.shape != shape:
        raise ValueError(f"{role} '{name}' has the shape {array.shape}, and must have {shape}")
    if array.dtype != dtype:
        is_number = type(value) in (bool, int, float, complex) and _can_hold(dtype, value)
        if not is_number and dtype.name not in (array.dtype.name, _NARROWED.get(array.dtype.name)):
            raise TypeError(f"{role} '{name}' has the type {array.dtype}, and must have {dtype}")
        array = convert(array, name, dtype)
    if array.flags.c_contiguous and array.flags.aligned:
        return array
    return np.array(array, order="C")


def _can_hold(dtype: np.dtype, number: complex) -> bool:
    if isinstance(number, complex):
        return dtype.kind == "c"
    if isinstance(number, float):
        return "float" in dtype.name or dtype.kind == "c"
    return dtype.kind != "b"
