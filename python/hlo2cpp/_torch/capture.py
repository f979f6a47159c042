"""Has torch.export trace a model as a pure function from the inputs of a `Step` to its outputs."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.export.graph_signature import InputKind, OutputKind

from hlo2cpp import _aten
from hlo2cpp._torch.dimensions import Dimensions
from hlo2cpp._torch.guards import Assumptions, Tracing
from hlo2cpp._torch.model import Model
from hlo2cpp._torch.rehearsal import Rehearsal
from hlo2cpp._torch.snapshot import Snapshot


@dataclass(frozen=True)
class Capture:
    exported: ExportedProgram  # In the ops that the model called.
    program: ExportedProgram  # Decomposed.
    stored: list[torch.Tensor]  # For its first placeholders. A step's inputs are for the rest.
    assumptions: Assumptions

    def is_used(self) -> list[bool]:
        """For each placeholder."""
        return [bool(node.users) for node in self.program.graph.find_nodes(op="placeholder")]

    def output_shape(self, position: int) -> tuple[Any, ...]:
        """In the user's variables."""
        output = self.program.graph.output_node().args[0][position]
        traced = output.meta["val"] if isinstance(output, torch.fx.Node) else output
        return tuple(map(self.assumptions.size, getattr(traced, "shape", ())))


class _Pure(torch.nn.Module):
    """Handles state itself, since torch.export misses a buffer that a submodule replaces."""

    def __init__(
        self, model: Model, rehearsal: Rehearsal, parts: Sequence[Any], tracing: Tracing
    ) -> None:
        super().__init__()
        self.parts = torch.nn.ModuleList(parts)  # So that torch.export knows their weights.
        self._call = lambda tensors: _call(model, rehearsal, tensors)
        self._start = tracing.start

    def forward(self, *tensors: torch.Tensor) -> list[Any]:
        with self._start(tensors):
            return self._call(tensors)


class _DataAsView(torch.overrides.TorchFunctionMode):
    """torch.export loses sight of a tensor's `data`, through which models often write state."""

    def __torch_function__(self, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(function, "__self__", None) is not torch._C.TensorBase.data:
            return function(*args, **(kwargs or {}))
        view = args[0].detach()
        return view if function.__name__ == "__get__" else view.copy_(args[1])


def capture(model: Model, rehearsal: Rehearsal, dimensions: Dimensions) -> Capture:
    modules, tracing = model.modules(), Tracing(dimensions)
    pure = _Pure(model, rehearsal, list(modules.values()), tracing)
    inputs = tracing.examples(rehearsal.steps[0].inputs)
    shapes = tracing.dynamic_shapes(len(inputs))
    before = Snapshot(model.roots)
    try:
        with tracing.settings():
            with _aten.recording_source_lines():
                exported = torch.export.export(pure, inputs, dynamic_shapes=shapes, strict=False)
            _rename_layers(exported, list(modules))
            program = _aten.decompose(exported)
    except Exception as error:  # PyTorch has no common class for these.
        cause = str(error).strip().partition("\n\n")[0]
        place = _aten.place_in(traceback.extract_tb(error.__traceback__))
        model_there = f"the model ({place})" if place else "the model"
        raise ValueError(f"torch.export cannot capture {model_there}: {cause}") from error
    finally:
        before.restore()  # torch.export leaves copies of lists and tuples in their places.

    for output in program.graph_signature.output_specs:
        if output.kind != OutputKind.USER_OUTPUT:
            name = _rename(output.target, list(modules))
            raise ValueError(f"the model writes to '{name}'; give it examples that change that")
    stored = stored_tensors(program)
    if not all(map(torch.is_tensor, stored)):
        raise ValueError("the model gives an op an object, such as a Generator or packed weights")
    return Capture(exported, program, stored, tracing.assumptions(exported))


def stored_tensors(program: ExportedProgram) -> list[torch.Tensor]:
    tensors, inputs = program.state_dict | program.constants, program.graph_signature.input_specs
    return [tensors[spec.target] for spec in inputs if spec.kind != InputKind.USER_INPUT]


def _call(model: Model, rehearsal: Rehearsal, tensors: Sequence[torch.Tensor]) -> list[Any]:
    count = len(tensors) - len(rehearsal.state)
    written = rehearsal.written_inputs
    inputs = [x.clone() if i in written else x for i, x in enumerate(tensors[:count])]
    before = Snapshot(model.roots)
    try:
        for state, tensor in zip(rehearsal.state, tensors[count:], strict=True):
            current = tensor.clone() if state.is_written else tensor
            for path in state.paths:
                before.places[path].assign(current)
        remaining = iter(inputs)
        with _DataAsView():
            returned = model.traceable([tree.build(remaining) for tree in model.arguments])
        after = Snapshot(model.roots)
        kept = [after.places[state.paths[0]].value for state in rehearsal.state]
        return [*rehearsal.results.flatten(returned), *(inputs[i] for i in written), *kept]
    finally:
        before.restore()


def _rename_layers(program: ExportedProgram, names: list[str]) -> None:
    for module in program.graph_module.modules():
        for node in module.graph.nodes if isinstance(module, torch.fx.GraphModule) else ():
            if layers := node.meta.get("nn_module_stack"):
                node.meta["nn_module_stack"] = {
                    key: (_rename(path, names), kind) for key, (path, kind) in layers.items()
                }


def _rename(path: str, names: list[str]) -> str:
    """From a place in `_Pure`, whose parts have these names, to that in the user's model."""
    if not path.startswith("parts."):
        return path
    _, index, *rest = path.split(".")
    return ".".join(filter(None, [names[int(index)], *rest]))
