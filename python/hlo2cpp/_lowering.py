"""Turns a JAX function of flat arrays into a module with named arguments and results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import numpy as np

from hlo2cpp import _labels, _stablehlo
from hlo2cpp._names import KeyPath
from hlo2cpp._program import Arrays


class FlatFunction:
    def __init__(self, name: str, function: Callable[..., Any], inputs: Sequence[Any]) -> None:
        def named(*arrays: Any) -> Any:
            return function(*arrays)

        named.__name__ = name
        with _stablehlo.for_the_cpu():
            self.traced = jax.jit(named, keep_unused=True).trace(*inputs)

    def to_hlo(
        self,
        arguments: Sequence[tuple[str, KeyPath]],
        results: Sequence[tuple[str, KeyPath]],
        aliases: Mapping[int, int],
        source_lines: bool,
    ) -> str:
        """Each array has a name and a place. `results` may be empty, to leave them unnamed."""
        module = _stablehlo.clone(self._lower().compiler_ir("stablehlo"))
        _stablehlo.set_aliases(module, aliases)
        hlo, shape = _stablehlo.to_hlo(module, [name for name, _ in arguments], source_lines)
        hlo = _labels.with_nesting(hlo, [path for _, path in arguments])
        return _stablehlo.name_results(hlo, shape, results) if results else hlo

    def with_xla(self) -> Callable[[Sequence[Any]], Arrays]:
        with _stablehlo.for_the_cpu():
            compiled = self._lower().compile()

        def run(inputs: Sequence[Any]) -> Arrays:
            with _stablehlo.for_the_cpu():
                return [np.asarray(result) for result in jax.tree.leaves(compiled(*inputs))]

        return run

    def _lower(self) -> jax.stages.Lowered:
        with _stablehlo.for_the_cpu():
            return self.traced.lower(lowering_platforms=("cpu",))
