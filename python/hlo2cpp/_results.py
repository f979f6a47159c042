"""Takes the state out of what a function returns."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from hlo2cpp._names import KeyPath


def without_state(
    build: Callable[[Iterable[Any]], Any], paths: Sequence[KeyPath], kept: Collection[int]
) -> Callable[[Sequence[Any]], Any]:
    """From `build`, which nests every leaf, to a function that lacks those at the `kept` positions.

    An item of a dictionary, tuple or list that is all state is left out, and a tuple or list of
    one item becomes that item. Elsewhere, None stands for state.
    """
    if not kept:
        return build
    staying = [i for i in range(len(paths)) if i not in kept]
    gone = {paths[i][:1] for i in kept} - {paths[i][:1] for i in staying}

    def build_the_rest(arrays: Sequence[Any]) -> Any:
        if not staying:
            return None
        leaves = [None] * len(paths)
        for i, array in zip(staying, arrays, strict=True):
            leaves[i] = array
        whole = build(leaves)
        if type(whole) is dict:
            return {key: item for key, item in whole.items() if (str(key),) not in gone}
        if type(whole) in (tuple, list):
            rest = [item for i, item in enumerate(whole) if (i,) not in gone]
            return rest[0] if len(rest) == 1 else type(whole)(rest)
        return whole

    return build_the_rest
