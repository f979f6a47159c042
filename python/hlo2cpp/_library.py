"""Lowers the functions of one library, so that they agree on its weights and its state."""

import dataclasses
import functools
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from hlo2cpp._names import KeyPath, spell
from hlo2cpp._options import Options
from hlo2cpp._program import Program
from hlo2cpp._sources import is_pytorch, load

# As the hlo2cpp program makes of a file's stem, and no attribute of a compiled model.
_NAME = re.compile(r"(?!(|reset_|save_|load_)state$|(|reset_)profile$)[a-z][a-z0-9]*(_[a-z0-9]+)*")


class _Example(NamedTuple):
    source: Any
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]


def has_several(source: Any) -> bool:
    return isinstance(source, Mapping) and not callable(source)


def are_modules(programs: Mapping[str, Program]) -> bool:
    """Whether all were HLO or StableHLO, whose arguments only the hlo2cpp program knows."""
    return all(program.module.arguments is None for program in programs.values())


def load_all(
    source: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any], options: Options
) -> dict[str, Program]:
    """By function. The name of an only one is empty."""
    if not has_several(source):
        return _with_state_marked({"": load(source, args, kwargs, options)})
    if args or kwargs or len(source) < 2:
        raise TypeError("a dictionary needs several functions, each with its own examples")
    examples = {name: _example(name, value) for name, value in source.items()}
    options = dataclasses.replace(options, changing_tensors=_changing_tensors(examples))
    shapes = _dynamic_shapes_by_function(options.dynamic_shapes, list(examples))
    programs = {
        name: load(
            *example, dataclasses.replace(options, function=name, dynamic_shapes=shapes[name])
        )
        for name, example in examples.items()
    }
    known = dict.fromkeys(name for program in programs.values() for name in program.argument_names)
    for which in (*options.freeze, *options.donate, *options.state):
        if which not in known and not are_modules(programs):
            raise ValueError(f"no function takes {which!r}: the arguments are {', '.join(known)}")
    _check_state_is_not_passed(programs)
    return _with_state_marked(programs)


def weights_of(
    programs: Mapping[str, Program], *, as_stored: bool = False
) -> dict[str, np.ndarray]:
    """By their names in the modules, or in a file."""
    found: dict[str, tuple[str, np.ndarray]] = {}
    # A file's names leave out their first word in every module or in none.
    as_stored &= all(program.stored_names for program in programs.values() if program.weights)
    for function, program in programs.items():
        names = program.module.parameter_names() if program.weights else []
        for position, array in program.weights.items():
            name = program.stored_names[position] if as_stored else names[position]
            first, known = found.setdefault(name, (function, array))
            if not _are_equal(known, array):
                raise _clash(name, first, function)
    return {name: array for name, (_, array) in found.items()}


def _are_equal(a: np.ndarray, b: np.ndarray) -> bool:
    return a is b or ((a.shape, a.dtype) == (b.shape, b.dtype) and a.tobytes() == b.tobytes())


def _example(name: str, value: Any) -> _Example:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise ValueError(f"{name!r} cannot name a function: use another, in snake_case")
    if isinstance(value, functools.partial):
        return _Example(value.func, value.args, value.keywords)
    return _Example(value[0], value[1:], {}) if type(value) is tuple else _Example(value, (), {})


def _dynamic_shapes_by_function(given: Any, functions: list[str]) -> dict[str, Any]:
    if given is None:
        return dict.fromkeys(functions)
    if not isinstance(given, Mapping) or not given.keys() <= {*functions}:
        raise ValueError(
            f"dynamic_shapes must be a dictionary by the functions' names ({', '.join(functions)})"
        )
    return {name: given.get(name) for name in functions}


def _changing_tensors(examples: Mapping[str, _Example]) -> dict[int, list[KeyPath]]:
    """A buffer that one method changes is state for all, even those that only read it."""
    found: dict[int, list[KeyPath]] = {}
    owners: dict[KeyPath, tuple[str, int]] = {}
    for function, example in examples.items():
        if is_pytorch(*example):
            from hlo2cpp._torch.lowering import changing_tensors

            for tensor, names in changing_tensors(*example).items():
                for name in found.setdefault(tensor, names):
                    first, owner = owners.setdefault(name, (function, tensor))
                    if owner != tensor:
                        raise _clash(spell(name), first, function)
    return found


def _clash(name: str, first: str, second: str) -> ValueError:
    return ValueError(
        f"'{name}' is one array in '{first}' and another in '{second}'; rename one's argument, or "
        "make PyTorch modules parts of one and give its methods"
    )


def _check_state_is_not_passed(programs: Mapping[str, Program]) -> None:
    """The hlo2cpp program takes every parameter of a state's name for that state."""
    names = {function: program.module.parameter_names() for function, program in programs.items()}
    keepers = {names[f][i]: f for f, program in programs.items() for i in program.state}
    for function, program in programs.items():
        for i, name in enumerate(names[function]):
            if name in keepers and i not in program.state:
                raise _clash(name, keepers[name], function)


def _with_state_marked(programs: dict[str, Program]) -> dict[str, Program]:
    """Each state starts as the first example of it."""
    initial: dict[str, np.ndarray | None] = {}
    marked = dict(programs)
    for function, program in programs.items():
        if program.state:
            names = program.module.parameter_names()
            values = {i: initial.setdefault(names[i], program.examples[i]) for i in program.state}
            # The program refuses one name with two shapes, and says which.
            values = {
                i: value if value is None or _fits(value, program.examples[i]) else None
                for i, value in values.items()
            }
            module = program.module.with_state(values)
            marked[function] = dataclasses.replace(program, module=module)
    return marked


def _fits(value: np.ndarray, example: np.ndarray | None) -> bool:
    return example is None or value.nbytes == example.nbytes
