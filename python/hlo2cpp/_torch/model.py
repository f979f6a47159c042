"""Presents a module, a function or an exported program as a call and the objects behind it."""

import dataclasses
import functools
import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
import torch.fx.traceback
from torch.export import ExportedProgram
from torch.fx._pytree import tree_flatten_spec
from torch.utils._pytree import tree_unflatten

from hlo2cpp._call import Call, describe
from hlo2cpp._names import KeyPath
from hlo2cpp._torch.snapshot import Snapshot, is_registered, name_of
from hlo2cpp._torch.trees import Tree
from hlo2cpp._values import require_dense


@dataclass(frozen=True)
class Model:
    call: Call
    # The same call, but made so that tracing it keeps the source lines.
    traceable: Call
    arguments: list[Tree]
    # All that the call may read or change is reached from these.
    roots: dict[KeyPath, Any]

    def modules(self) -> dict[str, torch.nn.Module]:
        """The outermost ones, by name. That of the source itself is empty."""
        found = Snapshot(self.roots).of_type(torch.nn.Module)
        first: dict[int, KeyPath] = {}
        for path, module in found.items():
            first.setdefault(id(module), path)
        return {name_of(path): found[path] for path in first.values() if not is_registered(path)}


def is_model(source: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> bool:
    """A plain function is taken for PyTorch's if it is given a tensor."""
    if isinstance(source, ExportedProgram) or _module_of(source) is not None:
        return True
    leaves = Tree((args, kwargs)).leaves()
    return callable(source) and any(torch.is_tensor(leaf.example) for leaf in leaves)


def find(source: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Model:
    if isinstance(source, ExportedProgram):
        return _of_program(source, args, kwargs)
    module = _module_of(source)
    call = describe(source.forward if source is module else source, args, kwargs)
    if source is module:
        call = dataclasses.replace(call, name=type(module).__name__, function=module)
    roots: dict[KeyPath, Any] = {(): source if module is None else module}
    if module is not None and source is not module:
        roots["function",] = source
    model = _assemble(call, call, roots)
    for prefix, outermost in model.modules().items():
        # A graph has its mode built in, and may have no eval().
        is_strict = outermost is module and not isinstance(module, torch.fx.GraphModule)
        for name, part in outermost.named_modules(prefix=prefix):
            if part.training and (is_strict or _reads_its_mode(type(part))):
                _refuse_training(name)
        for name, weight in outermost.named_parameters(prefix=prefix):
            if hasattr(weight, "__tensor_flatten__"):
                raise ValueError(
                    f"'{name}' is of type {type(weight).__name__}, which wraps other tensors: "
                    "pass torchao.utils.unwrap_tensor_subclass(model).eval()"
                )
        for name, tensor in *outermost.named_parameters(prefix), *outermost.named_buffers(prefix):
            require_dense(tensor, name)
    return model


def _assemble(call: Call, traceable: Call, roots: dict[KeyPath, Any]) -> Model:
    arguments = [Tree(arg, (name,)) for name, arg in zip(call.arg_names, call.args, strict=True)]
    statics = {end.path: end.example for tree in arguments for end in tree.ends() if end.is_static}
    return Model(call, traceable, arguments, roots | statics)


def _module_of(source: Any) -> torch.nn.Module | None:
    """The module that it is, or is a method of."""
    while isinstance(source, functools.partial):
        source = source.func
    owner = source.__self__ if inspect.ismethod(source) else source
    return owner if isinstance(owner, torch.nn.Module) else None


def _reads_its_mode(kind: type) -> bool:
    """Nobody calls eval() on an activation or a loss that a function merely refers to."""
    bases = [base for base in kind.__mro__ if base not in (torch.nn.Module, torch.fx.GraphModule)]
    methods = [m for base in bases for m in vars(base).values() if inspect.isfunction(m)]
    return any("training" in inspect.unwrap(method).__code__.co_names for method in methods)


def _refuse_training(name: str) -> None:
    part = f"'{name}'" if name else "the PyTorch module"
    raise ValueError(f"{part} is in training mode: call its eval() first")


def _of_program(program: ExportedProgram, args: Any, kwargs: Any) -> Model:
    """It is traced again like any module."""
    for node in program.graph.nodes:
        if _is_training(node):
            _refuse_training(list(node.meta["nn_module_stack"].values())[-1][0])
    if not args and not kwargs and program.example_inputs:
        args, kwargs = program.example_inputs
    module = program.module()
    call = describe(module.forward, args, kwargs)

    def run(*args: Any, **kwargs: Any) -> Any:
        try:
            return module(*args, **kwargs)
        except AssertionError as error:
            raise ValueError(f"the examples do not suit the exported program: {error}") from None

    def interpret(*args: Any, **kwargs: Any) -> Any:
        flat = tree_flatten_spec((args, kwargs), program.call_spec.in_spec)
        with torch.fx.traceback.preserve_node_meta():
            results = torch.fx.Interpreter(module).run(*flat, enable_io_processing=False)
        return tree_unflatten(results, program.call_spec.out_spec)

    eager, traceable = (dataclasses.replace(call, function=each) for each in (run, interpret))
    return _assemble(eager, traceable, {(): module})


def _is_training(node: torch.fx.Node) -> bool:
    """A program has lost its modules, but their mode shows in the ops of PyTorch's own layers."""
    layers = list((node.meta.get("nn_module_stack") or {}).values())
    if not hasattr(node.target, "_schema") or not layers:
        return False
    names = [argument.name for argument in node.target._schema.arguments]
    options = dict(zip(names, node.args, strict=False)) | node.kwargs
    # Without running statistics, a norm always measures its batch.
    is_on = options.get("train", options.get("training")) and options.get("running_mean", True)
    return bool(is_on) and str(layers[-1][1]).startswith("torch.nn.")
