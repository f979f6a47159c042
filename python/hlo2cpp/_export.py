"""Writes a module, and the files that go with it."""

import itertools
import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from hlo2cpp import _outputs
from hlo2cpp._files import replacing
from hlo2cpp._library import are_modules, has_several, load_all, weights_of
from hlo2cpp._options import Options, Selection, listed, merged


def export(
    fn: Any,
    /,
    *example_args: Any,
    path: str | os.PathLike[str],
    freeze: Selection = (),
    donate: Selection = (),
    state: Selection = (),
    dynamic_shapes: Any = None,
    weights_path: str | os.PathLike[str] | None = None,
    kwargs: Mapping[str, Any] | None = None,
    **example_kwargs: Any,
) -> None:
    """Writes `fn` as an HLO module, for the hlo2cpp program to compile.

    Beside it goes a `.npz` of the examples and the framework's results, if there are values.

    A JAX function that is sharded over several devices becomes the module that each MPI rank runs,
    and each rank gets a `.npz` of its own parts.

    Args:
        fn: A JAX function, a `jax.export` artefact, StableHLO, or a PyTorch module, function or
            `ExportedProgram`. A `str` or `bytes` is the source itself, and a `Path` names a file.
            Or a dictionary of a library's functions, each as `(source, *example_args)` or as a
            `functools.partial`.
        example_args: Pytrees of arrays, numbers or `jax.ShapeDtypeStruct`s.
        path: The module's file, such as "policy.hlo". For several, the folder of their files.
        freeze: The names or positions of arguments whose values are fixed, as constants in the
            module. A PyTorch module's weights are always frozen.
        donate: The names or positions of arguments that may be updated in place, besides those
            that a `jax.jit` donates. Each array is paired with the result of its name.
        state: The names or positions of arguments that the model keeps from call to call. They
            start as their examples, and are paired with results as donated ones are.
        dynamic_shapes: Which sizes of the examples are chosen at run time, by the name or the
            position of each argument: shapes such as "n, _" for JAX, and for PyTorch what
            `torch.export` takes. `True` keeps those of an artefact or an `ExportedProgram`. For
            several functions, a dictionary has this for some of them.
        weights_path: A `.safetensors` file to hold the frozen arrays. They then remain arguments,
            for `hlo2cpp --weights` or `--bind`.
        kwargs: Examples of keyword arguments that have the name of an option.
        example_kwargs: Examples of the other keyword arguments.

    Raises:
        CompileError: If the module has an op or a type that the hlo2cpp program lacks.
        FileExistsError: If a file that it would replace is not from an earlier export.
    """
    if Path(path).suffix in (".npz", ".safetensors"):
        raise ValueError(f"'{path}' is no name for a module; end it in .hlo")
    if has_several(fn) and Path(path).suffix == ".hlo":
        raise ValueError(f"several functions need a folder for their modules, unlike '{path}'")
    if weights_path is not None and Path(weights_path).suffix != ".safetensors":
        raise ValueError(f"weights_path must end in .safetensors, unlike '{weights_path}'")
    options = Options(
        weights="constants" if weights_path is None else "file",
        freeze=listed(freeze),
        donate=listed(donate),
        state=listed(state),
        dynamic_shapes=dynamic_shapes,
        partitions=True,
    )
    programs = load_all(fn, example_args, merged(example_kwargs, kwargs), options)
    if options.state and are_modules(programs):
        raise ValueError("a module says for itself what is state; or use hlo2cpp --state")
    weights = weights_of(programs, as_stored=True)
    if weights_path is not None and not weights:
        raise ValueError("weights_path is given, but no array is frozen")

    writers: dict[Path, tuple[Any, Any]] = {}
    stale = []
    for name, program in programs.items():
        if example_args and not program.examples and not program.evaluate:
            raise ValueError("this is an HLO module already; give it to the hlo2cpp program")
        module_file = Path(path, f"{name}.hlo") if name else Path(path)
        writers[module_file] = _outputs.write_module, program.module.hlo()
        if program.evaluate:
            arguments = zip(program.module.parameter_names(), program.examples, strict=True)
            arrays = {f"args/{key}": array for key, array in arguments}
            arrays |= {f"results/{key}": array for key, array in program.evaluate().items()}
            for suffix, own in _by_rank(arrays, program.shards).items():
                writers[module_file.with_suffix(suffix)] = _outputs.write_examples, own
        stale.append(module_file.with_suffix(".npz"))
        for rank in itertools.count():
            if not (file := module_file.with_suffix(f".{rank}.npz")).exists():
                break
            stale.append(file)
    if weights_path is not None:
        writers[Path(weights_path)] = _outputs.write_weights, weights
    _outputs.refuse_to_replace_others(list(writers))
    if has_several(fn):
        Path(path).mkdir(exist_ok=True)
    with ExitStack() as files:
        for file, (write, contents) in writers.items():
            write(files.enter_context(replacing(file)), contents)
    for file in filter(_outputs.is_from_an_export, set(stale) - writers.keys()):
        file.unlink()  # It describes a module that was just replaced.


def _by_rank(
    arrays: dict[str, Any], shards: Sequence[Sequence[tuple[slice, ...]]]
) -> dict[str, dict[str, Any]]:
    """By the suffixes of their files."""
    return {
        f".{rank}.npz": {key: arrays[key][index] for key, index in zip(arrays, own, strict=True)}
        for rank, own in enumerate(shards)
    } or {".npz": arrays}
