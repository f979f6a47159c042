"""Lays out and names the arguments and results of the module that a model becomes."""

import enum
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import sympy
import torch

from hlo2cpp import _aten, _donation
from hlo2cpp._names import KeyPath, identifiers, positional_result_names, result_names, spell, words
from hlo2cpp._options import Options
from hlo2cpp._torch.capture import Capture
from hlo2cpp._torch.model import Model
from hlo2cpp._torch.rehearsal import Rehearsal
from hlo2cpp._torch.snapshot import is_registered, name_of
from hlo2cpp._values import to_numpy


class Role(enum.Enum):
    WEIGHT = enum.auto()  # Or a frozen argument.
    PASSED = enum.auto()
    STATE = enum.auto()
    KEY = enum.auto()


class Parameter(NamedTuple):
    role: Role
    path: KeyPath
    example: np.ndarray
    placeholders: Sequence[int] = ()  # Those of the graph that it feeds. Others are constants.
    output: int | None = None  # The graph's output that is its new value.


@dataclass(frozen=True)
class Signature:
    """The results are the model's, and then the new value of each parameter that has one."""

    parameters: list[Parameter]
    parameter_names: list[str]
    result_names: list[str]  # Empty if they go by position.
    result_paths: list[KeyPath]
    outputs: list[int]  # The graph's output for each result but the key.
    aliases: dict[int, int]
    state: list[int]  # The parameters that an instance keeps.

    @property
    def all_result_names(self) -> list[str]:
        return self.result_names or positional_result_names(len(self.outputs))


def lay_out(
    model: Model,
    rehearsal: Rehearsal,
    capture: Capture,
    options: Options,
    shared: Mapping[KeyPath, KeyPath],
) -> Signature:
    """`shared` has the name for each place of the model that holds a library's state."""
    frozen, donated, kept = model.call.roles(options)
    parameters = (
        [] if options.weights == "constants" else _weights(model, rehearsal, capture, options)
    )
    parameters += _inputs(model, rehearsal, len(capture.stored), frozen, options)
    parameters += _state(rehearsal, capture, shared)
    if _aten.is_random(capture.program):
        seed = torch.randint(2**32, (2,)).numpy().astype(np.uint32)
        parameters.append(Parameter(Role.KEY, ("random_key",), seed))
    names = _names(parameters)

    paths = [leaf.path for leaf in rehearsal.results.leaves()]
    updated = [i for i, p in enumerate(parameters) if p.output is not None or p.role is Role.KEY]

    def leaves_of(arguments: set[int]) -> set[int]:
        roots = {model.call.arg_names[i] for i in arguments}
        return {i for i, p in enumerate(parameters) if p.role is Role.PASSED and p.path[0] in roots}

    shapes = [shape_of(parameter, capture) for parameter in parameters]
    for parameter, shape in zip(parameters, shapes, strict=True):
        if parameter.output is not None:
            _check_shape_stays(parameter, shape, capture.output_shape(parameter.output))
    aliases = _donation.pair(
        [_buffer(p.path, shape, p.example) for p, shape in zip(parameters, shapes, strict=True)],
        [
            _buffer(path, capture.output_shape(i), rehearsal.steps[0].outputs[i])
            for i, path in enumerate(paths)
        ],
        donated=leaves_of(donated) - set(updated),
        state=leaves_of(kept) - set(updated),
    )
    aliases |= {i: len(paths) + rank for rank, i in enumerate(updated)}
    outputs = [*range(len(paths)), *(p.output for p in parameters if p.output is not None)]
    results = result_names(paths, [names[i] for i in updated])
    own_state = {i for i, p in enumerate(parameters) if p.role in (Role.STATE, Role.KEY)}
    state = sorted(own_state | leaves_of(kept))
    result_paths = [*paths, *(parameters[i].path for i in updated)]
    return Signature(parameters, names, results, result_paths, outputs, aliases, state)


def shape_of(parameter: Parameter, capture: Capture) -> tuple[sympy.Expr, ...]:
    """In the user's variables."""
    position = parameter.placeholders[0] - len(capture.stored) if parameter.placeholders else -1
    return capture.assumptions.dimensions.expressions(position, parameter.example.shape)


def state_name(place: KeyPath) -> KeyPath:
    name = name_of(place)
    return ("state", name) if name[:1].isdigit() else (name,)


def _names(parameters: Sequence[Parameter]) -> list[str]:
    """State keeps its name, by which other functions know it, and an argument gives way."""
    state = [words(spell(p.path)) for p in parameters if p.role in (Role.STATE, Role.KEY)]
    return identifiers(
        spell(("argument", *p.path))
        if p.role is Role.PASSED and words(spell(p.path)) in state
        else spell(p.path)
        for p in parameters
    )


def _buffer(path: KeyPath, shape: tuple[Any, ...], example: np.ndarray) -> _donation.Buffer:
    return _donation.Buffer(path, (shape, example.dtype))


def _check_shape_stays(parameter: Parameter, before: Sequence[Any], after: Sequence[Any]) -> None:
    if parameter.role is Role.STATE and any(size.free_symbols for size in after):
        raise ValueError(
            f"the state '{spell(parameter.path)}' would go from the shape {list(before)} to "
            f"{list(after)}: keep it in a buffer of fixed shape"
        )


def _weights(
    model: Model, rehearsal: Rehearsal, capture: Capture, options: Options
) -> list[Parameter]:
    """For a file, just what a checkpoint holds: the `state_dict`, with tied weights once."""
    state = {name_of(path) for part in rehearsal.state for path in part.paths}
    named: dict[Hashable, tuple[str, torch.Tensor]] = {}
    for prefix, module in model.modules().items():
        for name, tensor in module.state_dict(prefix=prefix and f"{prefix}.").items():
            if torch.is_tensor(tensor) and name not in state:
                named.setdefault(_memory(tensor), (name, tensor))
    readers: dict[Hashable, list[int]] = {}
    for i, (tensor, is_used) in enumerate(zip(capture.stored, capture.is_used(), strict=False)):
        if is_used:
            readers.setdefault(_memory(tensor), []).append(i)
    if options.weights == "memory":
        named = {
            key: named.get(key, (f"{options.function}constant{i}", capture.stored[i]))
            for key, (i, *_) in readers.items()
        }
    return [
        Parameter(Role.WEIGHT, ("weights", name), to_numpy(tensor), readers.get(key, ()))
        for key, (name, tensor) in named.items()
    ]


def _memory(tensor: torch.Tensor) -> Hashable:
    """Equal for tensors that are tied."""
    place = tensor.untyped_storage()._cdata, tensor.storage_offset()
    return place, tensor.shape, tensor.stride(), tensor.dtype, tensor.is_conj()


def _inputs(
    model: Model, rehearsal: Rehearsal, first: int, frozen: set[int], options: Options
) -> list[Parameter]:
    leaves = [(leaf, i in frozen) for i, t in enumerate(model.arguments) for leaf in t.leaves()]
    result_count = len(rehearsal.results.leaves())
    outputs = {i: result_count + rank for rank, i in enumerate(rehearsal.written_inputs)}
    parameters = []
    for i, (leaf, is_frozen) in enumerate(leaves):
        if is_frozen and i in outputs:
            raise ValueError(f"'{spell(leaf.path)}' cannot be frozen, since the model writes to it")
        if not is_frozen or options.weights != "constants":
            role = Role.WEIGHT if is_frozen else Role.PASSED
            example = to_numpy(rehearsal.steps[0].inputs[i])
            parameters.append(Parameter(role, leaf.path, example, [first + i], outputs.get(i)))
    return parameters


def _state(
    rehearsal: Rehearsal, capture: Capture, shared: Mapping[KeyPath, KeyPath]
) -> list[Parameter]:
    """A plain attribute that is only ever assigned, as by `weight_norm`, is no state."""
    is_used, output_count = capture.is_used(), len(rehearsal.steps[0].outputs)
    parameters = []
    for from_end, state in enumerate(rehearsal.state, -len(rehearsal.state)):
        if is_used[from_end] or any(is_registered(p) or p in shared for p in state.paths):
            path = shared.get(state.paths[0], state_name(state.paths[0]))
            placeholder, output = len(is_used) + from_end, output_count + from_end
            parameters.append(
                Parameter(Role.STATE, path, to_numpy(state.initial), [placeholder], output)
            )
    return parameters


def stored_names(signature: Signature) -> dict[int, str]:
    """Those of the `state_dict`, unless the hlo2cpp program might match one to another argument."""
    stored = {
        i: str(parameter.path[1])
        for i, parameter in enumerate(signature.parameters)
        if parameter.role is Role.WEIGHT
        and parameter.path[:1] == ("weights",)
        and parameter.path[1:]
    }
    names = [tuple(words(name)) for name in signature.parameter_names]
    endings = {
        name[i:] for j, name in enumerate(names) if j not in stored for i in range(len(name))
    }
    are_plain = all(
        names[i] == ("weights", *words(name)) and names[i][1:] not in endings
        for i, name in stored.items()
    )
    weight_count = sum(parameter.role is Role.WEIGHT for parameter in signature.parameters)
    return stored if are_plain and len(stored) == weight_count else {}
