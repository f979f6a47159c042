"""Takes StableHLO as a source. JAX is needed only to run it, or to read a private bytecode."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from hlo2cpp._executable import CompileError, find_program
from hlo2cpp._module import Module
from hlo2cpp._names import positional_result_names
from hlo2cpp._program import Program
from hlo2cpp._values import dtype_of, to_buffer

BYTECODE_MAGIC = b"ML\xefR"


def to_module(source: bytes, source_lines: bool) -> Module:
    # Bytecode names its producer first. Unless that is StableHLO, only the same MLIR can read it.
    is_private = source.startswith(BYTECODE_MAGIC) and b"StableHLO_v" not in source[:32]
    return Module(to_text(source) if is_private else source, source_lines)


def to_text(bytecode: bytes) -> bytes:
    import jax.extend.mlir
    import jax.interpreters.mlir

    context = jax.interpreters.mlir.make_ir_context()
    try:
        module = jax.extend.mlir.deserialize_portable_artifact(bytecode, context)
    except RuntimeError as error:
        raise ValueError(f"this is not StableHLO that JAX can read: {error}") from None
    return module.operation.get_asm(enable_debug_info=True).encode()


def load(source: bytes, args: tuple[Any, ...], source_lines: bool) -> Program:
    module = to_module(source, source_lines)
    find_program()  # Its absence is no fault of the source's.
    try:
        signature = module.signature()
    except CompileError as error:
        raise ValueError(
            f"this is not StableHLO that hlo2cpp can read (give a file as a Path): {error}"
        ) from None
    arguments, results = signature["arguments"], signature["results"]
    if arguments and not args:
        return Program(module)
    if len(args) != len(arguments):
        raise TypeError(f"the module takes {len(arguments)} arguments, not {len(args)}")
    if any(array["type"] is None or -1 in array["shape"] for array in arguments + results):
        raise ValueError("examples need a module of arrays with static shapes and supported types")
    examples = [
        to_buffer(value, argument["name"], dtype_of(argument["type"]), tuple(argument["shape"]))
        for value, argument in zip(args, arguments, strict=True)
    ]
    return Program(module, examples, evaluate=lambda: _run(module, examples, results))


def _run(
    module: Module, arguments: Sequence[np.ndarray], results: Sequence[Mapping[str, Any]]
) -> dict[str, np.ndarray]:
    """As an export: that of a function of the same types, with this module for its own."""
    import jax

    def stand_in(*_: Any) -> list[Any]:
        return [jax.numpy.zeros(result["shape"], dtype_of(result["type"])) for result in results]

    with jax.enable_x64(True), jax.default_device(jax.devices("cpu")[0]):
        export = jax.export.export(jax.jit(stand_in, keep_unused=True), platforms=["cpu"])
        exported = dataclasses.replace(export(*arguments), mlir_module_serialized=module.source)
        arrays = exported.call(*arguments)
    names = zip(results, positional_result_names(len(results)), strict=True)
    return {
        result["name"] or by_position: np.asarray(array)
        for (result, by_position), array in zip(names, arrays, strict=True)
    }
