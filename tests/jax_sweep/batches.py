"""Runs calls under XLA and as generated code, many to a module, since a build takes seconds."""

from collections.abc import Callable, Sequence
from typing import Any

import hlo2cpp
import jax

from tests.jax_sweep.calls import Call

# For each call, its arrays or what was raised in their place.
Outcomes = dict[Call, list[Any] | Exception]


def run_with_xla(calls: Sequence[Call]) -> Outcomes:
    # LLVM's optimisations would take longer than all the rest of this side.
    options = {"xla_backend_optimization_level": 0}
    return _run(calls, lambda function, *_: jax.jit(function, compiler_options=options))


def run_with_hlo2cpp(calls: Sequence[Call]) -> Outcomes:
    return _run(calls, hlo2cpp.compile)


def _run(calls: Sequence[Call], compile: Callable[..., Any]) -> Outcomes:
    """Halves a batch that fails, until the calls at fault are alone."""
    if not calls:
        return {}

    def batch(arrays: list[list[Any]]) -> list[list[Any]]:
        return [call.apply(own) for call, own in zip(calls, arrays, strict=True)]

    arrays = [call.arrays() for call in calls]
    try:
        return dict(zip(calls, compile(batch, arrays)(arrays), strict=True))
    except Exception as error:
        if len(calls) == 1:
            return {calls[0]: error}
        middle = len(calls) // 2
        halves = _run(calls[:middle], compile) | _run(calls[middle:], compile)
        if any(isinstance(outcome, Exception) for outcome in halves.values()):
            return halves
        error.add_note(f"Only together do these fail: {' '.join(call.name for call in calls)}")
        return dict.fromkeys(calls, error)
