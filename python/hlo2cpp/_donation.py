"""Chooses the result that may take the buffer of each donated argument."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from hlo2cpp._names import KeyPath, spell


class Buffer(NamedTuple):
    path: KeyPath
    type: Hashable  # Equal for arrays of one shape and element type.

    def ending(self, length: int) -> "Buffer":
        return Buffer(self.path[max(0, len(self.path) - length) :], self.type)


def pair(
    arguments: Sequence[Buffer],
    results: Sequence[Buffer],
    donated: Collection[int],
    state: Collection[int],
) -> dict[int, int]:
    """Returns the position of a result for each donated argument that can have one.

    JAX takes the first result of the same type, so that updating `x` and `v` in place may swap
    them. Here the pairs whose paths end alike for longest are made first, and order only breaks
    ties. A wrong guess at the next value of `state` would change the model, so that is an error.
    """
    kept = {argument for i, argument in enumerate(arguments) if i not in donated}
    free = [j for j, result in enumerate(results) if result not in kept]
    twins = _twins(arguments, results)
    pairs: dict[int, int] = {}
    rivals: dict[int, list[int]] = {}
    for length in range(max((len(arguments[i].path) for i in donated), default=0), -1, -1):
        taken, candidates = set(pairs.values()), defaultdict(list)
        for j in free:
            if j not in taken:
                candidates[results[j].ending(length)].append(j)
        for i in sorted(set(donated) - set(pairs)):
            ending = arguments[i].ending(length)
            choices = [j for j in candidates[ending] if results[j].path in twins[i]]
            # Indices alone say little: `xs[0]` is not the first of the results `(y, xs)`.
            if length == 0 or any(isinstance(key, str) for key in ending.path):
                choices = choices or list(candidates[ending])
            if choices:
                pairs[i], *rivals[i] = choices
                candidates[ending].remove(choices[0])
    unpaired, paths = set(free) - set(pairs.values()), {result.path for result in results}
    for i in sorted(state):
        path = arguments[i].path
        if i not in donated and path not in paths:
            rivals[i] = [
                j for j in unpaired if results[j].path in twins[i] and _is_unnamed(results[j], path)
            ]
        if doubts := sorted(unpaired.intersection(rivals.get(i, ()))):
            place = f"the result {spell(results[doubts[0]].path)}".rstrip()
            raise ValueError(
                f"{place} may or may not be the next value of the state '{spell(path)}'; return a "
                f"dictionary, in which that value has the key '{path[0]}'"
            )
    if unused := [spell(arguments[i].path) for i in sorted(donated) if i not in pairs]:
        warnings.warn(f"no result can take the donated {', '.join(unused)}", stacklevel=2)
    return pairs


def _is_unnamed(twin: Buffer, argument: KeyPath) -> bool:
    """Whether only indices lead to the part of the results that is nested as the argument."""
    return all(isinstance(key, int) for key in twin.path[: len(twin.path) - len(argument) + 1])


def _twins(arguments: Sequence[Buffer], results: Sequence[Buffer]) -> list[set[KeyPath]]:
    """For each leaf, its place in each part of the results that is nested as all its argument."""
    places = defaultdict(list)
    for place, leaves in _subtrees(results).items():
        places[leaves].append(place)
    trees = _subtrees(arguments)
    return [{place + a.path[1:] for place in places[trees[a.path[:1]]]} for a in arguments]


def _subtrees(buffers: Sequence[Buffer]) -> dict[KeyPath, frozenset[Buffer]]:
    leaves = defaultdict(list)
    for path, type_ in buffers:
        for depth in range(len(path) + 1):
            leaves[path[:depth]].append(Buffer(path[depth:], type_))
    return {place: frozenset(found) for place, found in leaves.items()}
