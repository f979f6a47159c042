"""Runs a model and its captured graph in PyTorch, at other sizes than those of the examples."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import sympy
import torch
from torch.fx import GraphModule, Interpreter, Node
from torch.utils import _pytree as pytree

from hlo2cpp import _aten
from hlo2cpp._aten import symbols
from hlo2cpp._torch import comparison
from hlo2cpp._torch.capture import Capture
from hlo2cpp._torch.dimensions import Point
from hlo2cpp._torch.rehearsal import Rehearsal
from hlo2cpp._values import to_numpy

# From a tensor for each of the arguments' own.
Rehearse = Callable[[list[torch.Tensor]], Rehearsal]


class Trials:
    def __init__(self, capture: Capture, first: Rehearsal, rehearse: Rehearse) -> None:
        self._capture, self._first, self._rehearse = capture, first, rehearse
        self._dimensions = capture.assumptions.dimensions
        self._rehearsals: dict[Any, Rehearsal | None] = {
            frozenset(self._dimensions.example.items()): first
        }

    def rehearsal(self, point: Point) -> Rehearsal | None:
        """None if the model does not run at these sizes."""
        key = frozenset(point.items())
        if key not in self._rehearsals:
            self._rehearsals[key] = next(self._successes(point), None)
        return self._rehearsals[key]

    def graph_holds(self, point: Point) -> bool:
        """Whether it has the shapes that were traced, and gives the model's results."""
        if (rehearsal := self.rehearsal(point)) is None or not self._is_alike(rehearsal):
            return False
        capture, step = self._capture, rehearsal.steps[0]
        try:
            with torch.random.fork_rng(devices=[]):
                checker = _ShapeChecker(capture.program.graph_module)
                outputs = checker.run(*capture.stored, *step.inputs)
        except Exception:  # PyTorch has no common class for these.
            return False
        is_random = _aten.is_random(capture.program)
        return all(
            got.shape == want.shape and (is_random or _are_close(got, want))
            for got, want in zip(map(to_numpy, outputs), step.outputs, strict=True)
        )

    def has_a_size_of_one(self, point: Point) -> bool:
        return any(symbols.evaluate(size, point) == 1 for size in self.sizes)

    @functools.cached_property
    def sizes(self) -> set[sympy.Expr]:
        """Those of the graph's tensors that vary."""
        traced = pytree.tree_leaves([n.meta.get("val") for n in self._capture.program.graph.nodes])
        sizes = {symbols.expression_of(n) for x in filter(torch.is_tensor, traced) for n in x.shape}
        meanings = self._capture.assumptions.meanings
        known = (size.xreplace(meanings) for size in sizes if size.free_symbols <= meanings.keys())
        return {size for size in known if not size.is_number}

    def _is_alike(self, other: Rehearsal) -> bool:
        def outline(rehearsal: Rehearsal) -> Any:
            results = [leaf.path for leaf in rehearsal.results.leaves()]
            return results, rehearsal.written_inputs, [part.paths for part in rehearsal.state]

        return outline(other) == outline(self._first)

    def _successes(self, point: Point) -> Iterator[Rehearsal]:
        inputs = self._first.steps[0].inputs
        inputs = inputs[: len(inputs) - len(self._first.state)]
        varying = {position for position, _ in self._dimensions.axes}
        shapes = [self._dimensions.shape(i, x.shape, point) for i, x in enumerate(inputs)]
        for change in _with_noise, torch.clone, _without_indices:
            with contextlib.suppress(Exception):  # The sizes or the values may be invalid.
                yield self._rehearse(
                    [
                        change(_resized(x, shapes[i])) if i in varying else x
                        for i, x in enumerate(inputs)
                    ]
                )


def _are_close(got: np.ndarray, want: np.ndarray) -> bool:
    """To half the usual digits. `check` is stricter, but can tell what is only rounding."""
    relative = comparison.tolerance(want.dtype) ** 0.5 if comparison.is_float(want) else None
    return not comparison.mismatches(got, want, relative=relative).any()


def _resized(example: torch.Tensor, shape: Sequence[int]) -> torch.Tensor:
    """Cuts or repeats each axis."""
    for axis, size in enumerate(shape):
        if size != example.shape[axis]:
            example = example.index_select(axis, torch.arange(size) % example.shape[axis])
    return example


def _with_noise(x: torch.Tensor) -> torch.Tensor:
    """An example of zeros would hide much. Values that are positive, or in [-1, 1], stay so."""
    if not x.is_floating_point() or x.itemsize == 1:
        return x
    noise = torch.rand(x.shape, generator=torch.Generator().manual_seed(0))
    return 0.75 * x + 0.25 * noise.to(x.dtype)


def _without_indices(x: torch.Tensor) -> torch.Tensor:
    """Those of the example may lie beyond an axis that is now shorter."""
    return x if x.is_floating_point() or x.is_complex() or x.dtype == torch.bool else x * 0


class _ShapeChecker(Interpreter):
    def __init__(self, module: GraphModule) -> None:
        super().__init__(module)
        self._values: dict[sympy.Symbol, int] = {}

    def run(self, *inputs: Any) -> Any:
        traced = [node.meta.get("val") for node in self.graph.find_nodes(op="placeholder")]
        self._values = symbols.bind(traced, inputs)
        return super().run(*inputs)

    def run_node(self, node: Node) -> Any:
        result, traced = super().run_node(node), node.meta.get("val")
        if torch.is_tensor(result) and torch.is_tensor(traced) and result.numel():
            sizes = map(symbols.expression_of, traced.shape)
            if result.shape != tuple(symbols.evaluate(size, self._values) for size in sizes):
                raise ValueError(f"{node.name} has another shape than it was traced with")
        return result
