"""Makes a compiled module callable as the model was, with its state kept between calls."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from hlo2cpp._call import Call
from hlo2cpp._names import spell
from hlo2cpp._program import Run
from hlo2cpp._static import Static
from hlo2cpp._torch.signature import Role, Signature
from hlo2cpp._torch.trees import ARRAYS, Tree


class CompiledModel:
    """Its `state` has an array for each name, which may be read or replaced between calls."""

    def __init__(
        self,
        call: Call,
        arguments: list[Tree],
        frozen: set[int],
        results: Tree,
        signature: Signature,
        run: Run,
    ) -> None:
        self._bind, self._results, self._run = call.binder(frozen), results, run
        self._arguments = [tree for i, tree in enumerate(arguments) if i not in frozen]
        ends = [end for tree in self._arguments for end in tree.ends()]
        self._passed = [i for i, end in enumerate(ends) if end.is_leaf]
        self._fixed = {
            i: Static(spell(end.path), end.example) for i, end in enumerate(ends) if end.is_static
        }
        self._is_number = [not isinstance(leaf.example, ARRAYS) for leaf in results.leaves()]

        parameters, names = signature.parameters, signature.parameter_names
        passed = [i for i, p in enumerate(parameters) if p.role is Role.PASSED]
        kept = [i for i, p in enumerate(parameters) if p.role in (Role.STATE, Role.KEY)]
        self._written = [
            (position, names[i], signature.aliases[i])
            for position, i in enumerate(passed)
            if parameters[i].output is not None
        ]
        self._kept = {names[i]: signature.aliases[i] for i in kept}
        self.state = {names[i]: parameters[i].example.copy() for i in kept}
        self._lock = threading.Lock()

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        given = zip(self._arguments, self._bind(args, kwargs), strict=True)
        ends = [end for tree, value in given for end in tree.split(value)]
        for i, static in self._fixed.items():
            static.check(ends[i])
        inputs = [ends[i] for i in self._passed]
        writers = [(_writer(inputs[i], name), result) for i, name, result in self._written]
        if self._kept:
            with self._lock:
                results = self._run([*inputs, *(self.state[name] for name in self._kept)])
                self.state = {name: results[result] for name, result in self._kept.items()}
        else:
            results = self._run(inputs)
        for write, result in writers:
            write(results[result])
        leaves = zip(results, self._is_number, strict=False)
        return self._results.build(x.item() if is_number else x for x, is_number in leaves)


def _writer(target: Any, name: str) -> Callable[[np.ndarray], Any]:
    if torch.is_tensor(target):
        # Through its bytes, since PyTorch takes no narrow floats from NumPy.
        return lambda new: target.data.copy_(_as_tensor(new, target.dtype))
    if isinstance(target, np.ndarray) and target.flags.writeable:
        return lambda new: np.copyto(target, new)
    raise TypeError(f"the model writes to '{name}', which must be a tensor or a writable array")


def _as_tensor(array: np.ndarray, like: torch.dtype) -> torch.Tensor:
    if array.dtype.isbuiltin == 1:
        return torch.from_numpy(array)
    return torch.from_numpy(array.view(f"i{array.itemsize}")).view(like)
