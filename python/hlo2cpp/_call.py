"""A function with its example arguments."""

import functools
import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hlo2cpp._options import Options

# From a caller's positional and keyword arguments to a list of values.
Flatten = Callable[[Sequence[Any], Mapping[str, Any]], Sequence[Any]]


class Roles(NamedTuple):
    """The positions of arguments."""

    frozen: set[int]
    donated: set[int]
    kept: set[int]


@dataclass(frozen=True)
class Call:
    name: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    arg_names: Sequence[str]
    keyword_count: int = 0  # So many of the last arguments are passed by their names.

    def __call__(self, values: Sequence[Any]) -> Any:
        count = len(values) - self.keyword_count
        keywords = zip(self.arg_names[count:], values[count:], strict=True)
        return self.function(*values[:count], **dict(keywords))

    def roles(self, options: Options) -> Roles:
        def positions(selection: Sequence[str | int], verb: str) -> set[int]:
            if options.function:
                selection = [which for which in selection if which in self.arg_names]
            return {self._position(which, verb) for which in selection}

        frozen, donated = positions(options.freeze, "freeze"), positions(options.donate, "donate")
        kept = positions(options.state, "keep")
        for others, role in (donated, "donated"), (kept, "state"):
            if both := frozen & others:
                raise ValueError(f"'{self.arg_names[min(both)]}' cannot be both frozen and {role}")
        # One of several functions may only read a state, and return something else of its shape.
        return Roles(frozen, donated if options.function else donated | kept, kept)

    def by_argument(self, dynamic_shapes: Any) -> list[Any]:
        """It goes by name, and may then leave some out, or by position."""
        names = self.arg_names
        if dynamic_shapes is None or dynamic_shapes is False:
            return [None] * len(names)
        if isinstance(dynamic_shapes, Mapping) and dynamic_shapes.keys() <= {*names}:
            return list(map(dynamic_shapes.get, names))
        if isinstance(dynamic_shapes, tuple | list) and len(dynamic_shapes) == len(names):
            return list(dynamic_shapes)
        raise ValueError(
            f"dynamic_shapes must be a dictionary by the arguments' names ({', '.join(names)}), "
            f"or a tuple with an item for each, unlike {dynamic_shapes!r}"
        )

    def binder(self, absent: Collection[int]) -> Flatten:
        """Puts a caller's arguments in the order of the examples, without those that are absent."""
        passed = [i for i in range(len(self.args)) if i not in absent]
        names = [self.arg_names[i] for i in passed]
        positional = sum(i < len(self.args) - self.keyword_count for i in passed)

        def bind(args: Sequence[Any], kwargs: Mapping[str, Any]) -> Sequence[Any]:
            if not kwargs and len(args) == positional == len(names):
                return args
            if len(args) + len(kwargs) != len(names):
                raise TypeError(f"expected {len(names)} arguments, not {len(args) + len(kwargs)}")
            return in_order(names, args, kwargs, positional)

        return bind

    def _position(self, which: str | int, verb: str) -> int:
        if which in self.arg_names:
            return self.arg_names.index(which)
        if isinstance(which, int) and 0 <= which < len(self.args):
            return which
        raise ValueError(f"cannot {verb} {which!r}: the arguments are {', '.join(self.arg_names)}")


def describe(function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
    inner = function.func if isinstance(function, functools.partial) else function
    name = getattr(inner, "__name__", type(inner).__name__)
    names = [*argument_names(function, len(args)), *kwargs]
    return Call(name, function, (*args, *kwargs.values()), names, len(kwargs))


def argument_names(function: Callable[..., Any], count: int) -> list[str]:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # Some built-in functions have no signature.
        parameters = []
    names = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD][:count]
    return names + [f"arg{i}" for i in range(len(names), count)]


def in_order(
    names: Sequence[str], args: Sequence[Any], kwargs: Mapping[str, Any], positional: int
) -> Sequence[Any]:
    """A value for each name. Only the first `positional` may be given by position."""
    rest = names[min(len(args), positional) :]
    if set(rest) != set(kwargs):
        raise TypeError(f"expected the keyword arguments {list(rest)}, not {list(kwargs)}")
    return (*args, *(kwargs[name] for name in rest))
