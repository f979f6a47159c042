"""Writes a module, and the files that go with it."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from hlo2cpp import _outputs
from hlo2cpp._call import Options, Selection, listed, merged
from hlo2cpp._files import replacing
from hlo2cpp._sources import load


def export(
    fn: Any,
    /,
    *example_args: Any,
    path: str | os.PathLike[str],
    freeze: Selection = (),
    donate: Selection = (),
    weights_path: str | os.PathLike[str] | None = None,
    kwargs: Mapping[str, Any] | None = None,
    **example_kwargs: Any,
) -> None:
    """Writes `fn` as an HLO module, for the hlo2cpp program to compile.

    Beside it goes a `.npz` of the examples and the framework's results, if there are values.

    Args:
        fn: A JAX function, a `jax.export` artefact, StableHLO, or a PyTorch module, function or
            `ExportedProgram`. A `str` or `bytes` is the source itself, and a `Path` names a file.
        example_args: Pytrees of arrays, numbers or `jax.ShapeDtypeStruct`s.
        path: The module's file, such as "policy.hlo".
        freeze: The names or positions of arguments whose values are fixed, as constants in the
            module. A PyTorch module's weights are always frozen.
        donate: The names or positions of arguments that may be updated in place, besides those
            that a `jax.jit` donates. Each array is paired with the result of its name.
        weights_path: A `.safetensors` file to hold the frozen arrays. They then remain arguments,
            for `hlo2cpp --weights` or `--bind`.
        kwargs: Examples of keyword arguments that have the name of an option.
        example_kwargs: Examples of the other keyword arguments.

    Raises:
        FileExistsError: If a file that it would replace is not from an earlier export.
    """
    module_file = Path(path)
    examples_file = module_file.with_suffix(".npz")
    if module_file.suffix in (".npz", ".safetensors"):
        raise ValueError(f"'{path}' is no name for a module; end it in .hlo")
    if weights_path is not None and Path(weights_path).suffix != ".safetensors":
        raise ValueError(f"weights_path must end in .safetensors, unlike '{weights_path}'")
    options = Options(
        "constants" if weights_path is None else "file", True, listed(freeze), listed(donate)
    )
    program = load(fn, example_args, merged(example_kwargs, kwargs), options)
    if weights_path is not None and not program.weights:
        raise ValueError("weights_path is given, but no array is frozen")
    if example_args and not program.examples and not program.evaluate:
        raise ValueError("this is an HLO module already; give it to the hlo2cpp program")

    writers: dict[Path, tuple[Any, Any]] = {module_file: (_outputs.write_module, program.hlo)}
    if program.evaluate:
        arguments = zip(program.parameter_names(), program.examples, strict=True)
        arrays = {f"args/{name}": array for name, array in arguments}
        arrays |= {f"results/{name}": array for name, array in program.evaluate().items()}
        writers[examples_file] = _outputs.write_examples, arrays
    if weights_path is not None:
        names = program.parameter_names()
        weights = {program.stored_names.get(i, names[i]): w for i, w in program.weights.items()}
        writers[Path(weights_path)] = _outputs.write_weights, weights
    _outputs.refuse_to_replace_others(list(writers))
    with ExitStack() as files:
        for file, (write, contents) in writers.items():
            write(files.enter_context(replacing(file)), contents)
    if not program.evaluate and _outputs.is_from_an_export(examples_file):
        examples_file.unlink()  # It describes the module that was just replaced.
