"""Converts StableHLO to HLO text. Every use of JAX's private interface is in this file."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import jax
import jax.extend.backend
import jax.extend.mlir
import numpy as np
from jax._src import config
from jax.interpreters import mlir
from jaxlib import _hlo, _jax
from jaxlib.mlir import ir

from hlo2cpp import _labels
from hlo2cpp._names import KeyPath, identifiers, positional_result_names
from hlo2cpp._program import Program
from hlo2cpp._values import to_buffer


@contextmanager
def for_the_cpu() -> Iterator[None]:
    """Outside this, the newer versions of JAX also turn large constants into hidden arguments."""
    with jax.default_device(jax.devices("cpu")[0]), config.embedded_constants_max_bytes(2**62):
        yield


def parse(source: bytes | str) -> ir.Module:
    """Takes text, bytecode, or the portable bytecode that other versions of StableHLO can read."""
    context = mlir.make_ir_context()
    try:
        if isinstance(source, bytes) and source.startswith(b"ML\xefR"):
            module = jax.extend.mlir.deserialize_portable_artifact(source, context)
            return module if isinstance(module, ir.Module) else ir.Module.parse(module, context)
        return ir.Module.parse(source, context)
    except (ir.MLIRError, RuntimeError) as error:
        raise ValueError(
            f"this is not StableHLO that jaxlib can read (give a file as a Path): {error}"
        ) from None


def clone(module: ir.Module) -> ir.Module:
    """JAX caches the modules that it lowers, so they must not be edited."""
    return ir.Module.parse(mlir.module_to_bytecode(module), module.context)


def function_named(module: ir.Module, *names: str) -> Any:
    """The first of them that exists."""
    symbols = ir.SymbolTable(module.operation)
    for name in names:
        if name in symbols:
            return symbols[name]
    raise ValueError(f"the StableHLO module has no function named {names[-1]}")


def array_arguments(function: Any) -> list[Any]:
    arguments = function.entry_block.arguments
    return [argument for argument in arguments if isinstance(argument.type, ir.RankedTensorType)]


def given_name(argument: Any) -> str | None:
    named = re.match(r'loc\("([^"]+)"[()]', str(argument.location))
    return named[1] if named else None


def _calls_an_open_export(module: ir.Module) -> bool:
    """Whether `main` tells a function its sizes or its platform, which must be folded into it."""
    return any(
        "?" in str(op.attributes["function_type"]) or _takes_the_platform(op)
        for op in module.body.operations
        if "function_type" in op.attributes
    ) and not _takes_the_platform(function_named(module, "main"))


def _takes_the_platform(function: Any) -> bool:
    attributes = function.attributes
    return "arg_attrs" in attributes and '"_platform_index"' in str(attributes["arg_attrs"])


def set_aliases(module: ir.Module, aliases: Mapping[int, int]) -> None:
    """Lets each of these arrays among the arguments share its buffer with that result."""
    if not aliases:
        return
    main = function_named(module, "main")
    arguments = array_arguments(main)
    results = [i for i, t in enumerate(main.type.results) if isinstance(t, ir.RankedTensorType)]
    before = main.arg_attrs if "arg_attrs" in main.attributes else [()] * len(main.type.inputs)
    marks = [{named.name: named.attr for named in attributes} for attributes in before]
    with module.context:
        for argument, result in aliases.items():
            position = ir.IntegerAttr.get(ir.IntegerType.get_signless(32), results[result])
            marks[arguments[argument].arg_number]["tf.aliasing_output"] = position
        main.arg_attrs = ir.ArrayAttr.get([ir.DictAttr.get(mark) for mark in marks])


def to_hlo(module: ir.Module, arguments: Sequence[str], source_lines: bool) -> tuple[str, Any]:
    """Returns the text, with whole constants and these names for the arguments, and its shape."""
    parameters = array_arguments(function_named(module, "main"))
    for argument, name in zip(parameters, identifiers(arguments), strict=True):
        argument.set_location(ir.Location.name(name, context=module.context))
    bytecode = io.BytesIO()
    module.operation.write_bytecode(bytecode)
    try:
        code = bytecode.getvalue()
        if _calls_an_open_export(module):
            code = jax.extend.mlir.refine_polymorphic_shapes(code, enable_shardy=True)
        computation = _jax.mlir.mlir_module_to_xla_computation(code, use_tuple_args=False)
    except RuntimeError as error:
        raise ValueError(f"jaxlib cannot convert the module to HLO: {error}") from None
    options = _hlo.HloPrintOptions.short_parsable()
    options.print_large_constants = True
    options.print_metadata = source_lines
    text = computation.as_hlo_module().to_string(options)
    text = _without_folders(text)
    return text.rstrip() + "\n", computation.program_shape()


def _without_folders(hlo: str) -> str:
    """Modules get committed and shared, so they should not depend on where the sources lay."""
    return re.sub(
        r"\nFileNames\n(?:.+\n)*", lambda table: re.sub(r'".*/', '"', table[0]), hlo, count=1
    )


def name_results(hlo: str, shape: Any, results: Sequence[tuple[str, KeyPath]]) -> str:
    """XLA numbers every name that it prints, and hlo2cpp keeps only those without a number."""
    begin, end = _labels.entry_span(hlo)
    before, after = hlo[begin:end].split("\n  ROOT ")
    root = after.split(" ", 1)[0]
    result, remaining = shape.result_shape(), iter(results)
    is_tuple, lines, labels = result.is_tuple(), [], []
    for i, part in enumerate(result.tuple_shapes() if is_tuple else [result]):
        name, path = (f"effect.{i}", ()) if part.is_token() else next(remaining)
        op = f"get-tuple-element({root}), index={i}" if is_tuple else f"copy({root})"
        labels.append(f"%{name}")
        lines.append(f"%{name} = {part} {op}{_labels.nesting(('result', *path))}")
    if is_tuple:
        lines.append(f"named-results = {result} tuple({', '.join(labels)})")
    lines[-1] = f"ROOT {lines[-1]}"
    body = after + "".join(f"  {line}\n" for line in lines)
    return f"{hlo[:begin]}{before}\n  {body}{hlo[end:]}"


def load(source: bytes, args: tuple[Any, ...], source_lines: bool) -> Program:
    module = parse(source)
    arguments = array_arguments(function_named(module, "main"))
    names = [given_name(argument) or f"arg{i}" for i, argument in enumerate(arguments)]
    if not all(argument.type.has_static_shape for argument in arguments):
        raise ValueError("the StableHLO module has arguments of dynamic shape")
    hlo, shape = to_hlo(module, names, source_lines)
    if len(args) != len(names):
        if not args:
            return Program(hlo)
        raise TypeError(f"the module takes {len(names)} arguments, not {len(args)}")
    examples = [
        to_buffer(value, name, parameter.numpy_dtype(), parameter.dimensions())
        for value, name, parameter in zip(args, names, shape.parameter_shapes(), strict=True)
    ]
    return Program(hlo, examples, evaluate=lambda: _run(module, examples))


def _run(module: ir.Module, arguments: list[np.ndarray]) -> dict[str, np.ndarray]:
    backend = jax.extend.backend.get_backend("cpu")
    device = backend.local_devices()[0]
    options = jax.extend.backend.get_compile_options(num_replicas=1, num_partitions=1)
    executable = backend.compile_and_load(str(module), _jax.DeviceList((device,)), options)
    with jax.enable_x64(True):
        results = executable.execute([jax.device_put(array.copy(), device) for array in arguments])
        names = positional_result_names(len(results))
        return dict(zip(names, map(np.asarray, results), strict=True))
