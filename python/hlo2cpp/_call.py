"""A function with its example arguments, and what the caller asks to be done with them."""

import functools
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from hlo2cpp._names import KeyPath

# Arguments, by name or position.
Selection = str | int | Iterable[str | int]
# From a caller's positional and keyword arguments to a list of values.
Flatten = Callable[[Sequence[Any], Mapping[str, Any]], Sequence[Any]]


@dataclass(frozen=True)
class Options:
    # Where frozen arrays go. Unless they become constants, they remain arguments of the module.
    weights: Literal["constants", "file", "memory"] = "constants"
    source_lines: bool = True
    freeze: Sequence[str | int] = ()
    donate: Sequence[str | int] = ()
    state: Sequence[str | int] = ()
    # Its name, if it is one of a library's several. Only some of those need have each argument.
    function: str = ""
    # The names that the tensors of PyTorch's have, by their `id`, which some function changes.
    changing_tensors: Mapping[int, Sequence[KeyPath]] = field(default_factory=dict)
    # As the user gave them. Only `compile` has bounds and sizes.
    dynamic_shapes: Any = None
    bounds: Mapping[str, int] = field(default_factory=dict)
    sizes: Mapping[str, int] = field(default_factory=dict)
    # Whether a function on several devices becomes what each of them runs.
    partitions: bool = False

    @property
    def keeps_own_sizes(self) -> bool:
        """Whether the variables of a source that has some outlast its examples."""
        is_implied = self.dynamic_shapes is None and bool(self.bounds or self.sizes)
        return is_implied or self.dynamic_shapes is True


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


def listed(selection: Selection) -> list[str | int]:
    return [selection] if isinstance(selection, str | int) else list(selection)


def merged(keywords: Mapping[str, Any], kwargs: Mapping[str, Any] | None) -> dict[str, Any]:
    """The examples that were given as keywords, and those whose names are taken by options."""
    return dict(**keywords, **(kwargs or {}))
