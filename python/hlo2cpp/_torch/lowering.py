"""Lowers a PyTorch model to a module on flat, named arrays."""

import bisect
import functools
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import torch

from hlo2cpp import _aten
from hlo2cpp._aten import symbols
from hlo2cpp._jax.flat_function import FlatFunction
from hlo2cpp._names import KeyPath
from hlo2cpp._options import Options
from hlo2cpp._program import Arrays, Program, Run
from hlo2cpp._torch import dimensions
from hlo2cpp._torch.calling import CompiledModel
from hlo2cpp._torch.capture import Capture, capture
from hlo2cpp._torch.check import check
from hlo2cpp._torch.model import find
from hlo2cpp._torch.ranges import Ranges
from hlo2cpp._torch.rehearsal import Rehearsal, rehearse
from hlo2cpp._torch.signature import Role, Signature, lay_out, shape_of, state_name, stored_names
from hlo2cpp._torch.snapshot import Snapshot, ordinary_tensors
from hlo2cpp._torch.trials import Trials
from hlo2cpp._values import to_numpy

_lock = threading.RLock()


@contextmanager
def _running_pytorch() -> Iterator[None]:
    """One thread at a time, since tracing changes the model and PyTorch's own classes meanwhile.

    In inference mode, tensors would not count the writes to them.
    """
    with _lock, torch.inference_mode(False), torch.no_grad():
        yield


@_running_pytorch()
def lower(
    source: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any], options: Options
) -> Program:
    model = find(source, args, kwargs)
    frozen, _, kept = model.call.roles(options)
    shared = {
        place: state_name(place) if state_name(place) in names else names[0]
        for place, tensor in Snapshot(model.roots).of_type(torch.Tensor).items()
        if (names := options.changing_tensors.get(id(tensor)))
    }
    with ordinary_tensors(model.roots):
        rehearsal = rehearse(model, shared)
        captured = capture(model, rehearsal, dimensions.declared(source, model, options))
        signature = lay_out(model, rehearsal, captured, options, shared)
        trials = Trials(captured, rehearsal, functools.partial(rehearse, model, shared))
        ranges = Ranges(captured.assumptions, trials)
        points = ranges.points(options.bounds, options.sizes)
        cases = [(point, each) for point in points if (each := trials.rehearsal(point))]
    parameters = signature.parameters
    examples = [parameter.example for parameter in parameters]
    with jax.enable_x64(True):
        function = functools.partial(_translate, captured, rehearsal, signature)
        variables = ranges.variables()
        types = [
            jax.ShapeDtypeStruct(
                [symbols.evaluate(size, variables) for size in shape_of(p, captured)],
                p.example.dtype,
            )
            for p in parameters
        ]
        flat = FlatFunction(model.call.name, function, types)
        if variables and flat.export_error():
            _refuse_first_unexportable_op(captured, function, types)
        module = flat.to_module(
            _nested(signature.parameter_names, [parameter.path for parameter in parameters]),
            _nested(signature.result_names, signature.result_paths),
            signature.aliases,
            options.source_lines,
        )
    weights = {i: p.example for i, p in enumerate(parameters) if p.role is Role.WEIGHT}

    @_running_pytorch()
    def check_module(run: Run) -> list[Arrays]:
        return check(captured, cases, signature, run)

    def evaluate() -> dict[str, np.ndarray]:
        def run(values: Sequence[Any]) -> Arrays:
            given = iter(values)
            return compiled(
                [weights[i] if i in weights else next(given) for i in range(len(examples))]
            )

        with jax.enable_x64(True):
            compiled = flat.with_xla()
            results = check_module(run)[0]
        return dict(zip(signature.all_result_names, results, strict=True))

    return Program(
        module,
        examples,
        weights,
        stored_names=stored_names(signature),
        evaluate=evaluate,
        check=check_module,
        wrap=functools.partial(
            CompiledModel, model.call, model.arguments, frozen | kept, rehearsal.results, signature
        ),
        state=signature.state,
        aliases=signature.aliases,
        argument_names=model.call.arg_names,
        result_names=signature.all_result_names,
        bounds=ranges.bounds(),
    )


@_running_pytorch()
def changing_tensors(
    source: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> dict[int, list[KeyPath]]:
    """The names of the state that each tensor is the first value of, by its `id`."""
    model = find(source, args, kwargs)
    with ordinary_tensors(model.roots):
        state = rehearse(model).state
    places, found = Snapshot(model.roots).places, defaultdict(list)
    for part in state:
        found[id(places[part.paths[0]].value)].append(state_name(part.paths[0]))
    return found


def _nested(names: Sequence[str], paths: Sequence[KeyPath]) -> list[tuple[str, KeyPath]]:
    """A name from a `state_dict` has a dot after each module that it is in."""
    split = [tuple(part for key in path for part in str(key).split(".")) for path in paths]
    return list(zip(names, split, strict=False))


def _refuse_first_unexportable_op(
    captured: Capture, translate: Callable[..., Any], types: Sequence[Any]
) -> None:
    def error_by(node: torch.fx.Node) -> Exception | None:
        return FlatFunction("part", functools.partial(translate, last=node), types).export_error()

    nodes = [node for node in captured.program.graph.nodes if node.op == "call_function"]
    for node in nodes[bisect.bisect(nodes, False, key=lambda node: bool(error_by(node))) :][:1]:
        cause = str(error_by(node)).strip().partition("\n")[0]
        raise _aten.UnsupportedError(
            f"cannot translate {_aten.describe(node)}: JAX cannot export it with sizes that are "
            f"chosen at run time ({cause})"
        )


def _translate(
    captured: Capture,
    rehearsal: Rehearsal,
    signature: Signature,
    *arrays: jax.Array,
    last: torch.fx.Node | None = None,
) -> Any:
    step, key, next_keys = rehearsal.steps[0], None, []
    fed: dict[int, jax.Array] = {}
    for parameter, array in zip(signature.parameters, arrays, strict=True):
        fed |= dict.fromkeys(parameter.placeholders, array)
        if parameter.role is Role.KEY:
            key, next_key = jax.random.split(jax.random.wrap_key_data(array, impl="threefry2x32"))
            next_keys.append(jax.random.key_data(next_key))
    tensors = [*captured.stored, *step.inputs]
    inputs = [fed[i] if i in fed else to_numpy(tensor) for i, tensor in enumerate(tensors)]
    outputs = _aten.run(captured.program, inputs, key, last)
    if last is not None:
        return outputs
    for i, leaf in enumerate(rehearsal.results.leaves()):
        if not torch.is_tensor(leaf.example):  # A Python number, such as that of item().
            outputs[i] = jnp.asarray(outputs[i], step.outputs[i].dtype)
    results = [outputs[i] for i in signature.outputs] + next_keys
    return results[0] if len(results) == 1 else results
