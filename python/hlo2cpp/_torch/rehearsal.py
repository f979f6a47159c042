"""Calls a model twice in eager PyTorch, to learn its results and what it keeps between calls."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch

from hlo2cpp._names import KeyPath, spell
from hlo2cpp._torch.model import Model
from hlo2cpp._torch.snapshot import Backup, Snapshot, name_of, undone
from hlo2cpp._torch.trees import ARRAYS, Tree
from hlo2cpp._values import require_dense, to_array, to_numpy, to_tensor

_NUMBERS = (bool, int, float, complex)


class State(NamedTuple):
    """A tensor of the model that a call replaces or writes to."""

    paths: list[KeyPath]  # Several, if they share one that is written to.
    initial: torch.Tensor
    is_written: bool


class Step(NamedTuple):
    """One call."""

    inputs: list[torch.Tensor]  # The arguments' tensors, and then the state.
    outputs: list[np.ndarray]  # The results, the arguments that are written to, and the state.


@dataclass(frozen=True)
class Rehearsal:
    results: Tree
    written_inputs: list[int]
    state: list[State]
    steps: list[Step]
    # The names of what else the first call changed. The second shows whether that matters.
    also_changed: list[str]


def rehearse(
    model: Model, also_state: Collection[KeyPath] = (), examples: list[torch.Tensor] | None = None
) -> Rehearsal:
    """Leaves the model, the examples and PyTorch's random generator as they were."""
    examples = examples or [_to_tensor(leaf) for tree in model.arguments for leaf in tree.leaves()]
    with undone(model.roots) as (before, backups), torch.random.fork_rng(devices=[]):
        returned, inputs = _call(model, examples)
        results = Tree(returned, leaf_types=ARRAYS + _NUMBERS)
        for leaf in results.leaves():
            require_dense(leaf.example, spell(("result", *leaf.path)))
        written = [i for i, (_, backup) in enumerate(inputs) if backup.is_written()]
        once = Snapshot(model.roots)
        state = _find_state(before, once, backups)
        in_state = {path for part in state for path in part.paths}
        for path in also_state:
            if path not in in_state:
                state.append(State([path], backups[id(before.places[path].value)].value, False))
        also_changed = [path for path in _changes(before, once) if path not in in_state]

        def outputs(returned: Any, inputs: list[Any], after: Snapshot) -> list[np.ndarray]:
            kept = [after.places[part.paths[0]].value for part in state]
            values = [*results.flatten(returned), *(inputs[i][0] for i in written), *kept]
            return [to_numpy(value).copy() for value in values]

        first = Step([*examples, *(s.initial for s in state)], outputs(returned, inputs, once))
        carried = [once.places[part.paths[0]].value.detach().clone() for part in state]
        # What a model kept of its first inputs may not show unless the second are different.
        examples = list(map(_vary, examples)) if also_changed else examples
        returned, inputs = _call(model, examples)
        twice = Snapshot(model.roots)
        late = [path for part in _find_state(before, twice, backups) for path in part.paths]
        _refuse_drift(_changes(once, twice), [path for path in late if path not in in_state])
        second = Step([*examples, *carried], outputs(returned, inputs, twice))
    return Rehearsal(results, written, state, [first, second], list(map(name_of, also_changed)))


def _to_tensor(leaf: Tree) -> torch.Tensor:
    require_dense(leaf.example, spell(leaf.path))
    if torch.is_tensor(leaf.example):
        return leaf.example.detach().clone()
    return to_tensor(to_array(leaf.example, spell(leaf.path)))


def _call(model: Model, examples: list[torch.Tensor]) -> tuple[Any, list[Any]]:
    """Returns the results, and each tensor that the model was given with a backup of it."""
    inputs = [example.clone() for example in examples]
    backups, remaining = list(map(Backup, inputs)), iter(inputs)
    values = [tree.build(remaining) for tree in model.arguments]
    returned = model.call(values)

    kept = {id(leaf.example) for leaf in Tree(returned).leaves()}
    after = {
        leaf.path: leaf.example
        for tree, value in zip(model.arguments, values, strict=True)
        for leaf in Tree(value, tree.path).leaves()
    }
    paths = [leaf.path for tree in model.arguments for leaf in tree.leaves()]
    for path, tensor, example in zip(paths, inputs, examples, strict=True):
        if tensor.shape != example.shape:
            raise ValueError(f"the model changes the shape of its argument '{spell(path)}'")
        if after.get(path, tensor) is not tensor and id(after[path]) not in kept:
            raise ValueError(
                f"the model replaces '{spell(path)}' within its argument, which would be lost: "
                "return the new tensor, or write it into the old one with copy_()"
            )
    return returned, list(zip(inputs, backups, strict=True))


def _find_state(before: Snapshot, after: Snapshot, backups: dict[int, Backup]) -> list[State]:
    old, new = before.of_type(torch.Tensor), after.of_type(torch.Tensor)
    fits = [path for path in old if path in new and _type(new[path]) == _type(old[path])]
    written = {key for key, backup in backups.items() if backup.is_written()}
    replaced = [path for path in fits if new[path] is not old[path]]
    # In a delay line that starts as one tensor of zeros, only the first place changes at once.
    owners = {before.places[path].owner for path in replaced}
    moving = {id(old[path]) for path in replaced}
    groups: dict[Any, list[KeyPath]] = defaultdict(list)
    for path in fits:
        if id(old[path]) in written:
            groups[id(old[path]), id(new[path])].append(path)
        elif id(old[path]) in moving or before.places[path].owner in owners:
            groups[path].append(path)
    _refuse_shared_writes(list(groups.values()), old, written)
    return [
        State(paths, backups[id(old[paths[0]])].value, id(old[paths[0]]) in written)
        for paths in groups.values()
    ]


def _refuse_shared_writes(
    groups: list[list[KeyPath]], tensors: dict[KeyPath, torch.Tensor], written: set[int]
) -> None:
    for paths in groups:
        if id(tensors[paths[0]]) in written:
            for path, other in tensors.items():
                if path not in paths and _overlap(tensors[paths[0]], other):
                    raise ValueError(
                        f"the model writes to '{name_of(paths[0])}', whose memory "
                        f"'{name_of(path)}' shares; keep one, and slice it in forward"
                    )


def _overlap(a: torch.Tensor, b: torch.Tensor) -> bool:
    return a.layout == b.layout == torch.strided and a.untyped_storage() is b.untyped_storage()


def _type(value: Any) -> Any:
    """All that is compared of a value that may be replaced by one like it."""
    if torch.is_tensor(value):
        return value.shape, value.dtype
    return repr(value) if isinstance(value, (*_NUMBERS, str, np.generic)) else type(value)


def _changes(before: Snapshot, after: Snapshot) -> list[KeyPath]:
    def differ(path: KeyPath) -> bool:
        if path not in before.places or path not in after.places:
            return True
        old, new = before.places[path].value, after.places[path].value
        return old is not new and _type(old) != _type(new)

    return list(filter(differ, before.places | after.places))


def _refuse_drift(changed_again: list[KeyPath], changed_late: list[KeyPath]) -> None:
    """Only one call is traced, so all must act alike."""
    if changed_again:
        raise ValueError(
            f"the model changes '{name_of(changed_again[0])}' from call to call, which compiled "
            "code cannot: keep that in a buffer of fixed shape"
        )
    if changed_late:
        raise ValueError(
            f"the model changes '{name_of(changed_late[0])}' on its second call but not on its "
            "first: keep what tells them apart in a buffer"
        )


def _vary(example: torch.Tensor) -> torch.Tensor:
    """Other values that are likely to be valid: they stay positive, within [-1, 1], or indices."""
    if example.is_floating_point() or example.is_complex():
        return example * 0.5 + 0.25
    return example.flatten().roll(1).reshape(example.shape)
