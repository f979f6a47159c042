"""Makes a compiled module callable as the model was."""

from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import torch

from hlo2cpp._call import Call
from hlo2cpp._names import spell
from hlo2cpp._program import Run
from hlo2cpp._results import without_state
from hlo2cpp._static import Static
from hlo2cpp._torch.signature import Role, Signature
from hlo2cpp._torch.trees import ARRAYS, Tree
from hlo2cpp._values import to_tensor


class CompiledModel:
    def __init__(
        self,
        call: Call,
        arguments: list[Tree],
        absent: set[int],
        results: Tree,
        signature: Signature,
        run: Run,
        kept: Collection[int],
    ) -> None:
        self._bind, self._run = call.binder(absent), run
        self._arguments = [tree for i, tree in enumerate(arguments) if i not in absent]
        ends = [end for tree in self._arguments for end in tree.ends()]
        self._passed = [i for i, end in enumerate(ends) if end.is_leaf]
        self._fixed = {
            i: Static(spell(end.path), end.example) for i, end in enumerate(ends) if end.is_static
        }
        paths = [leaf.path for leaf in results.leaves()]
        self._nest = without_state(
            lambda leaves: results.build(iter(leaves)), paths, [i for i in kept if i < len(paths)]
        )
        self._is_number = [
            not isinstance(leaf.example, ARRAYS)
            for i, leaf in enumerate(results.leaves())
            if i not in kept
        ]

        parameters, names = signature.parameters, signature.parameter_names
        passed = [
            i
            for i, p in enumerate(parameters)
            if p.role is Role.PASSED and i not in signature.state
        ]
        returned = [i for i in range(len(signature.outputs)) if i not in kept]
        self._written = [
            (position, names[i], returned.index(signature.aliases[i]))
            for position, i in enumerate(passed)
            if parameters[i].output is not None
        ]

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        given = zip(self._arguments, self._bind(args, kwargs), strict=True)
        ends = [end for tree, value in given for end in tree.split(value)]
        for i, static in self._fixed.items():
            static.check(ends[i])
        inputs = [ends[i] for i in self._passed]
        writers = [(_writer(inputs[i], name), result) for i, name, result in self._written]
        results = self._run(inputs)
        for write, result in writers:
            write(results[result])
        leaves = zip(results, self._is_number, strict=False)
        return self._nest([x.item() if is_number else x for x, is_number in leaves])


def _writer(target: Any, name: str) -> Callable[[np.ndarray], Any]:
    if torch.is_tensor(target):
        return lambda new: target.data.copy_(to_tensor(new))
    if isinstance(target, np.ndarray) and target.flags.writeable:
        return lambda new: np.copyto(target, new)
    raise TypeError(f"the model writes to '{name}', which must be a tensor or a writable array")
