"""What every kind of source becomes: a module, and how Python values map to its buffers."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hlo2cpp._module import Module

Arrays = list[np.ndarray]
# Runs the module: from a value for each parameter but the weights to an array for each result.
Run = Callable[[list[Any]], Arrays]


def _on_flat_arrays(run: Run, kept: Collection[int]) -> Callable[..., Any]:
    def compiled(*args: Any) -> Any:
        results = run(list(args))
        return results[0] if len(results) == 1 else tuple(results)

    return compiled


@dataclass(frozen=True)
class Program:
    module: Module
    # The value of each parameter, or None where only its shape is known. Empty if none was given.
    examples: Sequence[np.ndarray | None] = ()
    # The values of the parameters that a caller does not pass, by position.
    weights: dict[int, np.ndarray] = field(default_factory=dict)
    # What a file calls the weights, by position, if not as the module does.
    stored_names: dict[int, str] = field(default_factory=dict)
    # The framework's results for the examples, by name. None if it has nothing to run on.
    evaluate: Callable[[], dict[str, np.ndarray]] | None = None
    # Raises if the module, run so, disagrees with the framework. `evaluate` does this too.
    check: Callable[[Run], Any] | None = None
    # Makes the function that a caller gets, from one that neither takes nor returns any state. It
    # is also told the positions of the results that are state.
    wrap: Callable[[Run, Collection[int]], Callable[..., Any]] = _on_flat_arrays
    # The positions of the parameters that are state.
    state: Sequence[int] = ()
    # For `check`: the result that each parameter is aliased to, by position.
    aliases: dict[int, int] = field(default_factory=dict)
    # Of the function in Python, and of the module's results. Empty if they are not known.
    argument_names: Sequence[str] = ()
    result_names: Sequence[str] = ()
    # The greatest value that the source gives a size, by its name.
    bounds: dict[str, int] = field(default_factory=dict)
    # Of a partitioned module: for each rank, its index into each global argument and then result.
    shards: Sequence[Sequence[tuple[slice, ...]]] = ()
