"""Chooses the ops that PyTorch rewrites as others, before we translate a program."""

import functools
import sys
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
    rules = _decompositions() | (_of_torchao() if "torchao" in sys.modules else {})
    return _remove_effect_tokens(program.run_decompositions(rules))


@functools.cache
def _decompositions() -> dict[Any, Callable[..., Any]]:
    extra = get_decompositions([getattr(torch.ops.aten, name) for name in _BEYOND_CORE.split()])
    offered = extra | dict(torch.export.default_decompositions().items())
    return {op: rule for op, rule in offered.items() if table.find(op) is None}


def _of_torchao() -> dict[Any, Callable[..., Any]]:
    """It registers these with Inductor."""
    from torch._inductor.decomposition import decompositions

    rules = {op: rule for op, rule in decompositions.items() if op.namespace == "torchao"}
    op = torch.ops.torchao.dequantize_affine.default
    dequantize = rules[op]

    def within_range(
        stored: Any, block: Any, scale: Any, zero: Any, dtype: Any, *rest: Any, **options: Any
    ) -> Any:
        """Narrow integers come in bytes. The compiler packs them by the range that it can see."""
        if len(rest) >= 2 and None not in rest[:2]:
            stored, zero = (x if x is None else x.clamp(*rest[:2]) for x in (stored, zero))
        return dequantize(stored, block, scale, zero, dtype, *rest, **options)

    return rules | {op: within_range}
