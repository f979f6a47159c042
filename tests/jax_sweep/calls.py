"""The notation of the tables: `jnp.clip(X, 0, max=Y)` there describes a call, and makes none.

Arrays among the arguments are passed at run time. Everything else is fixed in the module.
"""

import operator
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import jax
import numpy as np


def _is_array(leaf: Any) -> bool:
    return isinstance(leaf, np.ndarray | np.generic | jax.Array)


def _is_key(leaf: Any) -> bool:
    return isinstance(leaf, jax.Array) and jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key)


@dataclass(frozen=True, eq=False)
class Call:
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    caller: Callable[..., Any] = operator.call

    def by(self, caller: Callable[..., Any]) -> "Call":
        """Makes the call as `caller(function, *args, **kwargs)`, for one that needs a setting."""
        return replace(self, caller=caller)

    def then(self, finish: Callable[[Any], Any]) -> "Call":
        """Compares `finish(result)`, for a result that is not unique or not an array."""
        return self.by(lambda *args, **kwargs: finish(self.caller(*args, **kwargs)))

    def function(self) -> Callable[..., Any] | None:
        """None if this version of JAX lacks it."""
        try:
            return pkgutil.resolve_name(self.name)
        except AttributeError:
            return None

    def arrays(self) -> list[Any]:
        return list(filter(_is_array, jax.tree.leaves((self.args, self.kwargs))))

    def apply(self, arrays: Sequence[Any]) -> list[Any]:
        """Makes the call with these in place of its own arrays, and returns flat results."""
        remaining = iter(arrays)
        args, kwargs = jax.tree.map(
            lambda leaf: next(remaining) if _is_array(leaf) else leaf,
            (self.args, self.kwargs),
        )
        results = jax.tree.leaves(self.caller(pkgutil.resolve_name(self.name), *args, **kwargs))
        return [jax.random.key_data(array) if _is_key(array) else array for array in results]


class Name:
    """Stands for a module or a function of JAX, which only some versions may have."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __getattr__(self, attribute: str) -> "Name":
        return Name(f"{self._path}.{attribute}")

    def __call__(self, *args: Any, **kwargs: Any) -> Call:
        return Call(self._path, args, kwargs)


def each(module: Name, functions: str, /, *args: Any, **kwargs: Any) -> list[Call]:
    """A call of each function that a word of `functions` names, all on the same arguments."""
    return [getattr(module, function)(*args, **kwargs) for function in functions.split()]


def excused(module: Name, functions_by_reason: dict[str, str]) -> dict[str, str]:
    """The reason for each full name."""
    return {
        call.name: reason
        for reason, functions in functions_by_reason.items()
        for call in each(module, functions)
    }
