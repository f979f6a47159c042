"""Stands in for the common ops whose sizes torch.export would fix, with ones that compute the same.

It runs a recurrent layer step by step, for example, only to learn the shapes of its results. So
that becomes an op of our own, which has a rule for them.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional

from hlo2cpp._aten.symbols import expression_of

NAMESPACE = "hlo2cpp"
_aten = torch.ops.aten
_library = torch.library.Library(NAMESPACE, "DEF")


def _recurrent_shapes(x: Any, initial: Any, *options: Any) -> tuple[Any, ...]:
    states = initial if isinstance(initial, list | tuple) else [initial]
    directions = 2 if options[-2] else 1
    output = x.new_empty(*x.shape[:2], directions * states[0].shape[-1])
    return output, *(state.new_empty(state.shape) for state in states)


def _twin(op: Any, shapes: Callable[..., Any]) -> Callable[..., Any]:
    name = _library.define(str(op._schema).removeprefix("aten::"))
    full_name = str(op).removeprefix("aten.").removesuffix(".default")
    # The layout must be that which the rule gives.
    _library.impl(full_name, lambda *args: _contiguous(op(*args)), "CompositeExplicitAutograd")
    torch.library.register_fake(f"{NAMESPACE}::{full_name}", shapes, lib=_library)
    return getattr(getattr(torch.ops, NAMESPACE), name.partition(".")[0])


def _contiguous(results: Any) -> Any:
    return torch.utils._pytree.tree_map(torch.Tensor.contiguous, results)


def _recurrent(op: Any) -> Callable[..., Any]:
    twin = _twin(op, _recurrent_shapes)
    # The other form takes a packed sequence, and so has a tensor before the list of weights.
    return lambda *args: (twin if isinstance(args[3], bool) else op.overloadpacket)(*args)


def _max_pool_1d(
    input: Any,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    dilation: Any = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    options = [(1, kernel_size), (1, stride or kernel_size), (0, padding), (1, dilation)]
    pairs = [[row, *(own if isinstance(own, list | tuple) else [own])] for row, own in options]
    return torch.max_pool2d(input.unsqueeze(-2), *pairs, ceil_mode).squeeze(-2)


def _pool(rank: int, reduce: Callable[..., Any], otherwise: Callable[..., Any]) -> Any:
    """PyTorch's windows are numbers, but one that covers the whole input is a reduction."""

    def pool(input: Any, kernel_size: Any, *args: Any, **kwargs: Any) -> Any:
        window = kernel_size if isinstance(kernel_size, list | tuple) else [kernel_size] * rank
        sizes, covered = (
            [expression_of(n) for n in each] for each in (window, input.shape[-rank:])
        )
        options = dict(zip(("stride", "padding"), args, strict=False)) | kwargs
        is_plain = (
            options.get("padding", 0) == 0 and not options.get("divisor_override") and not args[4:]
        )
        if sizes == covered and is_plain and not all(size.is_number for size in sizes):
            return reduce(input, list(range(-rank, 0)), keepdim=True)
        return otherwise(input, kernel_size, *args, **kwargs)

    return pool


def _linspace(start: Any, end: Any, steps: Any, **options: Any) -> Any:
    dtype = options.get("dtype") or torch.get_default_dtype()
    if isinstance(steps, int) or not dtype.is_floating_point:
        return torch.linspace(start, end, steps, **options)
    fractions = torch.arange(steps, dtype=torch.float64) / torch.sym_max(steps - 1, 1)
    return (start * (1 - fractions) + end * fractions).to(dtype)


_REPLACEMENTS = {
    **{
        name: _recurrent(getattr(_aten, name).input)
        for name in ("gru", "lstm", "rnn_relu", "rnn_tanh")
    },
    "avg_pool1d": _pool(1, torch.mean, functional.avg_pool1d),
    "avg_pool2d": _pool(2, torch.mean, functional.avg_pool2d),
    "max_pool1d": _pool(1, torch.amax, _max_pool_1d),
    "max_pool2d": _pool(2, torch.amax, functional.max_pool2d),
    "linspace": _linspace,
}


class KeepingSizes(torch.overrides.TorchFunctionMode):
    def __torch_function__(self, func: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__name__", "").lstrip("_").partition(".")[0]
        is_pytorchs = (getattr(func, "__module__", None) or "").startswith("torch")
        is_aten = getattr(func, "namespace", "aten") == "aten"
        replacement = _REPLACEMENTS.get(name) if is_pytorchs and is_aten else None
        return (replacement or func)(*args, **(kwargs or {}))
