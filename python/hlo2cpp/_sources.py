"""Tells the kinds of source apart. JAX and PyTorch are imported only for those that need them."""

import importlib.util
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hlo2cpp._program import Program

_MLIR_BYTECODE = b"ML\xefR"


def load(
    source: Any,
    args: tuple[Any, ...],
    freeze: str | int | Iterable[str | int],
    *,
    embed_weights: bool,
    source_lines: bool,
) -> Program:
    """Frozen arrays become constants if `embed_weights`, and otherwise the program's weights."""
    frozen = [freeze] if isinstance(freeze, str | int) else list(freeze)
    if isinstance(source, os.PathLike):
        source = Path(source).read_bytes()
    if isinstance(source, str):
        source = source.encode()
    is_serialized = isinstance(source, bytes | bytearray)
    # An artefact is a FlatBuffer, which starts with a small 32-bit offset.
    is_module = is_serialized and (source.startswith(_MLIR_BYTECODE) or b"\0" not in source[:4])
    if is_module and frozen:
        raise ValueError("a module's arguments cannot be frozen; use hlo2cpp --weights or --bind")
    if is_module and re.match(rb"\s*HloModule\b", source):
        return Program(source.decode())

    _require("jax", extra="jax")
    import jax

    from hlo2cpp import _artefact, _function, _stablehlo

    if is_module:
        return _stablehlo.load(bytes(source), args, source_lines)
    if is_serialized:
        source = _artefact.deserialize(source)
    if isinstance(source, jax.export.Exported):
        call = _artefact.describe(source, args)
    elif "torch" in sys.modules and isinstance(source, sys.modules["torch"].nn.Module):
        _require("torchax", extra="torch")
        from hlo2cpp import _torch

        call = _torch.describe(source, args)
    elif callable(source):
        call = _function.describe(source, args)
    else:
        raise TypeError(
            "expected a JAX function, a PyTorch module, a jax.export artefact or StableHLO, "
            f"not {type(source).__name__}"
        )
    return _function.lower(call, frozen, embed_weights, source_lines)


def _require(package: str, extra: str) -> None:
    if importlib.util.find_spec(package) is None:
        raise ModuleNotFoundError(
            f"this needs {package}; install hlo2cpp with its extra [{extra}]", name=package
        )
