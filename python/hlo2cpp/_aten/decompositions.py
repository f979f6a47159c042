"""Chooses the ops that PyTorch rewrites as others, before we translate a program."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch._decomp import get_decompositions
from torch.export._remove_effect_tokens_pass import _remove_effect_tokens

from hlo2cpp._aten import table

# PyTorch can decompose these too, but does not by default.
_BEYOND_CORE = """
    aminmax narrow_copy native_batch_norm _batch_norm_no_update _batch_norm_with_update_functional
    _native_batch_norm_legit_functional
"""


def decompose(program: torch.export.ExportedProgram) -> torch.export.ExportedProgram:
    """A program without mutation, in which the ops of our table stay whole."""
    # Tokens only order checks such as that of a factorisation, which compiled code does not make.
    return _remove_effect_tokens(program.run_decompositions(dict(_decompositions())))


@functools.cache
def _decompositions() -> dict[Any, Callable[..., Any]]:
    extra = get_decompositions([getattr(torch.ops.aten, name) for name in _BEYOND_CORE.split()])
    offered = extra | dict(torch.export.default_decompositions().items())
    return {op: rule for op, rule in offered.items() if table.find(op) is None}
