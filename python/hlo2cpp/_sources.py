"""Tells the kinds of source apart. JAX and PyTorch are imported only for those that need them."""

import dataclasses
import gzip
import importlib.util
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hlo2cpp import _stablehlo
from hlo2cpp._call import describe
from hlo2cpp._module import Module
from hlo2cpp._options import Options
from hlo2cpp._program import Program

_GZIP_MAGIC = b"\x1f\x8b"


def load(
    source: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any], options: Options
) -> Program:
    if isinstance(source, os.PathLike):
        source = Path(source).read_bytes()
    if isinstance(source, str):
        source = source.encode()
    is_serialized = isinstance(source, bytes | bytearray)
    if is_serialized and source.startswith(_GZIP_MAGIC):
        source = gzip.decompress(source)
    # An artefact is a FlatBuffer, which starts with a small 32-bit offset.
    is_module = is_serialized and source[2:4] != b"\0\0"
    if is_module and options.freeze:
        raise ValueError("a module's arguments cannot be frozen; use hlo2cpp --weights or --bind")
    if is_module and options.donate:
        raise ValueError("a module says for itself which arguments are donated")
    if is_module and options.dynamic_shapes not in (None, True):
        raise ValueError("a module says for itself which sizes are dynamic")
    if is_module and kwargs:
        raise TypeError(f"a module takes its arguments by position, unlike {', '.join(kwargs)}")
    if is_module and Module(source).is_hlo:
        return Program(Module(bytes(source)))
    if is_module:
        return _stablehlo.load(bytes(source), args, options.source_lines)

    _require("jax", extra="jax")
    import jax

    from hlo2cpp._jax import artefact, lowering

    if is_pytorch(source, args, kwargs):
        from hlo2cpp._torch.lowering import lower

        return lower(source, args, kwargs, options)
    if is_serialized:
        source = artefact.deserialize(source)
    if isinstance(source, jax.export.Exported):
        call = artefact.describe(source, args, kwargs)
        if options.keeps_own_sizes:
            declared = artefact.declared_arguments(source)
            options = dataclasses.replace(options, dynamic_shapes=declared)
    elif callable(source):
        call = describe(source, args, kwargs)
    else:
        raise TypeError(
            "expected a JAX function, a PyTorch model, a jax.export artefact or StableHLO, "
            f"not {type(source).__name__}"
        )
    return lowering.lower(call, options)


def is_pytorch(source: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> bool:
    jax = sys.modules.get("jax")
    if "torch" not in sys.modules or (jax and isinstance(source, jax.stages.Wrapped)):
        return False
    from hlo2cpp._torch.model import is_model

    return is_model(source, args, kwargs)


def _require(package: str, extra: str) -> None:
    if importlib.util.find_spec(package) is None:
        raise ModuleNotFoundError(
            f"this needs {package}; install hlo2cpp with its extra [{extra}]", name=package
        )
