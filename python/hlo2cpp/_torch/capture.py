"""Has torch.export trace a model as a pure function from the inputs of a `Step` to its outputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.export.graph_signature import InputKind, OutputKind

from hlo2cpp import _aten
from hlo2cpp._torch.model import Model
from hlo2cpp._torch.rehearsal import Rehearsal
from hlo2cpp._torch.snapshot import Snapshot


@dataclass(frozen=True)
class Capture:
    program: ExportedProgram  # Decomposed.
    stored: list[torch.Tensor]  # For its first placeholders. A step's inputs are for the rest.

    def is_used(self) -> list[bool]:
        """For each placeholder."""
        return [bool(node.users) for node in self.program.graph.find_nodes(op="placeholder")]


class _Pure(torch.nn.Module):
    """Handles state itself, since torch.export misses a buffer that a submodule replaces."""

    def __init__(self, model: Model, rehearsal: Rehearsal, parts: Sequence[Any]) -> None:
        super().__init__()
        self.parts = torch.nn.ModuleList(parts)  # So that torch.export knows their weights.
        self._call = lambda tensors: _call(model, rehearsal, tensors)

    def forward(self, *tensors: torch.Tensor) -> list[Any]:
        return self._call(tensors)


def capture(model: Model, rehearsal: Rehearsal) -> Capture:
    modules = model.modules()
    pure = _Pure(model, rehearsal, list(modules.values()))
    # Copies, since torch.export would take two inputs that are one tensor to be so always.
    inputs = tuple(tensor.clone() for tensor in rehearsal.steps[0].inputs)
    try:
        exported = torch.export.export(pure, inputs, strict=False)
        _rename_layers(exported, list(modules))
        program = _aten.decompose(exported)
    except Exception as error:  # PyTorch has no common class for these.
        raise ValueError(f"torch.export cannot capture the model: {error}") from error

    signature = program.graph_signature
    for output in signature.output_specs:
        if output.kind != OutputKind.USER_OUTPUT:
            raise ValueError(f"the model writes to '{output.target}' only while it is traced")
    tensors = program.state_dict | program.constants
    stored = [tensors[s.target] for s in signature.input_specs if s.kind != InputKind.USER_INPUT]
    if not all(map(torch.is_tensor, stored)):
        raise ValueError("the model holds a TorchScript object, such as packed quantised weights")
    return Capture(program, stored)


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
        returned = model.traceable([tree.build(remaining) for tree in model.arguments])
        after = Snapshot(model.roots)
        kept = [after.places[state.paths[0]].value for state in rehearsal.state]
        return [*rehearsal.results.flatten(returned), *(inputs[i] for i in written), *kept]
    finally:
        before.restore()


def _rename_layers(program: ExportedProgram, names: list[str]) -> None:
    """From their places in `_Pure` to those in the user's model."""

    def rename(path: str) -> str:
        if not path.startswith("parts."):
            return path
        _, index, *rest = path.split(".")
        return ".".join(filter(None, [names[int(index)], *rest]))

    for module in program.graph_module.modules():
        for node in module.graph.nodes if isinstance(module, torch.fx.GraphModule) else ():
            if layers := node.meta.get("nn_module_stack"):
                node.meta["nn_module_stack"] = {
                    key: (rename(path), kind) for key, (path, kind) in layers.items()
                }
