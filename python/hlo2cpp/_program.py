"""What every kind of source becomes: an HLO module, and how Python values map to its buffers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Arrays = list[np.ndarray]
# Runs the module: from a value for each parameter but the weights to an array for each result.
Run = Callable[[Sequence[Any]], Arrays]

_PARAMETER = re.compile(r"^ *(?:ROOT )?%?(\S+?)(?:\.\d+)? = (?!token)\S+ parameter\((\d+)\)", re.M)


def _on_flat_arrays(run: Run) -> Callable[..., Any]:
    def compiled(*args: Any) -> Any:
        results = run(args)
        return results[0] if len(results) == 1 else tuple(results)

    return compiled


@dataclass(frozen=True)
class Program:
    hlo: str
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
    # Makes the function that a caller gets.
    wrap: Callable[[Run], Callable[..., Any]] = _on_flat_arrays

    def parameter_names(self) -> list[str]:
        """As the hlo2cpp program knows them. XLA may have respelled those that it was given."""
        found = _PARAMETER.findall(self.hlo, self.hlo.rindex("\nENTRY "))
        return [name for name, _ in sorted(found, key=lambda parameter: int(parameter[1]))]
