"""Runs a captured graph in PyTorch, to find why its translation gives other results."""

import contextlib
import operator
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np
import torch
from torch.fx import GraphModule, Interpreter, Node
from torch.utils import _pytree as pytree

from hlo2cpp import _aten
from hlo2cpp._aten import table
from hlo2cpp._torch import comparison
from hlo2cpp._torch.capture import Capture, stored_tensors
from hlo2cpp._values import to_numpy

# The results that have several right values: the order of ties, signs, and uninitialised memory.
_NOT_UNIQUE = {
    "_linalg_eigh": {1},
    "_linalg_eigvals": {0},
    "_linalg_svd": {0, 2},
    "empty": {0},
    "empty_like": {0},
    "empty_permuted": {0},
    "empty_strided": {0},
    "kthvalue": {1},
    "linalg_eig": {0, 1},
    "linalg_eigvals": {0},
    "linalg_qr": {0, 1},
    "median": {1},
    "mode": {1},
    "nanmedian": {1},
    "new_empty": {0},
    "new_empty_strided": {0},
    "resize": {0},
    "sort": {1},
    "topk": {1},
}


def compare_each_op(module: GraphModule, inputs: Sequence[torch.Tensor]) -> list[bool]:
    """Refuses the first op whose translation differs from PyTorch's on the same operands.

    Returns whether each output follows from a random or otherwise free choice that was ours.
    """
    comparer = _Comparer(module)
    with jax.enable_x64(True), torch.random.fork_rng(devices=[]):
        comparer.run(*inputs)
    return [output in comparer.free for output in module.graph.output_node().args[0]]


def run_with_noise(module: GraphModule, inputs: Sequence[torch.Tensor]) -> list[list[np.ndarray]]:
    """The outputs of a few runs in which every value is rounded a little wrongly."""
    runs = []
    for seed in range(4):
        # Noise can make an operand invalid, such as a matrix that was barely positive definite.
        with contextlib.suppress(RuntimeError, IndexError), torch.random.fork_rng(devices=[]):
            runs.append(list(map(to_numpy, _Noisy(module, seed).run(*inputs))))
    return runs


def run_exactly(module: GraphModule, inputs: Sequence[torch.Tensor]) -> list[np.ndarray]:
    with torch.random.fork_rng(devices=[]):
        return list(map(to_numpy, Interpreter(module).run(*inputs)))


def first_changed_op(capture: Capture, inputs: Sequence[torch.Tensor]) -> str | None:
    """The first of the model's ops for which PyTorch's own decomposition gives other results."""
    whole, parts = _Recorder(capture.exported.graph_module), _Recorder(capture.program.graph_module)
    with torch.random.fork_rng(devices=[]):
        whole.run(*stored_tensors(capture.exported), *inputs)
    with torch.random.fork_rng(devices=[]):
        parts.run(*capture.stored, *inputs)
    last = {
        node.meta["from_node"][0].name: x for node, x in parts.results if node.meta.get("from_node")
    }
    for node, want in whole.results:
        got = last.get(node.name)
        if got is not None and got.shape == want.shape and comparison.mismatches(got, want).any():
            return _aten.describe(node)
    return None


class _Recorder(Interpreter):
    def __init__(self, module: GraphModule) -> None:
        super().__init__(module)
        self.results: list[tuple[Node, np.ndarray]] = []

    def run_node(self, node: Node) -> Any:
        result = super().run_node(node)
        if node.op == "call_function" and torch.is_tensor(result):
            self.results.append((node, to_numpy(result).copy()))
        return result


class _Comparer(Interpreter):
    def __init__(self, module: GraphModule) -> None:
        super().__init__(module)
        self.extra_traceback = False
        self.free: set[Node] = set()

    def run_node(self, node: Node) -> Any:
        results = super().run_node(node)
        if not self.free.isdisjoint(node.all_input_nodes):
            self.free.add(node)
        if node.op != "call_function" or node.target is operator.getitem:
            return results
        args, kwargs = self.fetch_args_kwargs_from_env(node)
        if _is_random(node, args):
            self.free.add(node)
            return results
        differences = _differences(node, args, kwargs, results)
        for position in differences.keys() & _free_results(node):
            del differences[position]
            takers = [u for u in node.users if u.args[1:] == (position,)]
            self.free.update(takers if isinstance(results, tuple | list) else [node])
        if differences and not _is_rounding(node, args, kwargs, differences):
            raise ValueError(
                f"the translation disagrees with PyTorch, first at {_aten.describe(node)}, which "
                f"gives {comparison.describe(*next(iter(differences.values())))}"
            )
        return results


def _is_random(node: Node, args: Any) -> bool:
    bodies = [part for arg in args if isinstance(arg, GraphModule) for part in arg.modules()]
    nodes = [node, *(inner for body in bodies for inner in body.graph.nodes)]
    return any(map(table.is_random, nodes))


def _free_results(node: Node) -> set[int]:
    name = node.target.__name__.partition(".")[0]
    if name == "sort" and node.kwargs.get("stable"):
        return set()
    if name == "topk" and not node.kwargs.get("sorted", all(node.args[4:])):
        return {0, 1}
    return _NOT_UNIQUE.get(name, set())


def _differences(node: Node, args: Any, kwargs: Any, results: Any, **limits: float) -> Any:
    """By the position of each result that differs: ours, PyTorch's, and where."""
    ours = _aten.evaluate(node, args, kwargs, results)
    found = {}
    for position, (got, result) in enumerate(zip(ours, pytree.tree_leaves(results), strict=False)):
        if got is not None and result is not None and got.shape == np.shape(result):
            want = to_numpy(result)
            if (where := comparison.mismatches(got, want, **limits)).any():
                found[position] = got, want, where
    return found


def _is_rounding(node: Node, args: Any, kwargs: Any, differences: Any) -> bool:
    """Rounding all but vanishes in double precision, whereas a wrong formula stays wrong."""
    for got, want, _ in differences.values():
        if np.isinf(comparison.distances(got, want)).any():
            return False  # Overflow would vanish too.
    floats = [x for x in pytree.tree_leaves((args, kwargs)) if _is_float(x)]
    size = max((comparison.typical(to_numpy(x)) for x in floats), default=0)
    args, kwargs = pytree.tree_map(_widen, (args, kwargs))
    try:
        results = node.target(*args, **kwargs)
    except RuntimeError:  # The body of a loop, say, that names a type.
        return False
    limits = {"relative": comparison.tolerance(np.dtype(np.float32)), "slack": 1e-12 * size}
    return not _differences(node, args, kwargs, results, **limits).keys() & differences.keys()


def _is_float(value: Any) -> bool:
    return torch.is_tensor(value) and (value.is_floating_point() or value.is_complex())


def _widen(value: Any) -> Any:
    if _is_float(value):
        return value.to(_widen(value.dtype))
    if isinstance(value, torch.dtype) and value.is_floating_point:
        return torch.float64
    return torch.complex128 if value is torch.complex64 else value


class _Noisy(Interpreter):
    def __init__(self, module: GraphModule, seed: int) -> None:
        super().__init__(module)
        self._generator = torch.Generator().manual_seed(seed)

    def run_node(self, node: Node) -> Any:
        return pytree.tree_map(self._disturb, super().run_node(node))

    def _disturb(self, value: Any) -> Any:
        if not _is_float(value) or value.dtype.itemsize == 1:
            return value
        # A long sum errs by several units in the last place, but narrow floats are summed in f32.
        error = torch.finfo(value.dtype).eps * (16 if value.dtype.itemsize > 2 else 1)
        noise = torch.rand(value.shape, generator=self._generator, dtype=torch.float64) * 2 - 1
        # The strides must stay, for the views that follow.
        return torch.empty_like(value).copy_(value * (1 + error * noise))
