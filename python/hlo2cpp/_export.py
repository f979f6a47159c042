"""Writes a module, and the files that go with it."""

import os
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from hlo2cpp._files import replacing
from hlo2cpp._sources import load


def export(
    fn: Any,
    /,
    *example_args: Any,
    path: str | os.PathLike[str],
    freeze: str | int | Iterable[str | int] = (),
    weights_path: str | os.PathLike[str] | None = None,
) -> None:
    """Writes `fn` as an HLO module, for the hlo2cpp program to compile.

    Beside it goes a `.npz` of the examples and JAX's results, if the examples have values.

    Args:
        fn: A JAX function, a PyTorch module, a `jax.export` artefact, or StableHLO. A `str` or
            `bytes` is the source itself, and a `Path` names a file.
        example_args: Pytrees of arrays, numbers or `jax.ShapeDtypeStruct`s.
        path: The module's file, such as "policy.hlo".
        freeze: The names or positions of arguments whose values are fixed, as constants in the
            module. A PyTorch module's weights are always frozen.
        weights_path: A `.safetensors` file to hold the frozen arrays. They then remain arguments,
            for `hlo2cpp --weights` or `--bind`.
    """
    module_file = Path(path)
    examples_file = module_file.with_suffix(".npz")
    if module_file.suffix in (".npz", ".safetensors"):
        raise ValueError(f"'{path}' is no name for a module; end it in .hlo")
    if weights_path is not None and Path(weights_path).suffix != ".safetensors":
        raise ValueError(f"weights_path must end in .safetensors, unlike '{weights_path}'")
    program = load(fn, example_args, freeze, embed_weights=weights_path is None, source_lines=True)
    if weights_path is not None and not program.weights:
        raise ValueError("weights_path is given, but no array is frozen")
    if example_args and not program.examples and not program.evaluate:
        raise ValueError("this is an HLO module already; give it to the hlo2cpp program")

    with ExitStack() as files:
        files.enter_context(replacing(module_file)).write_text(program.hlo, encoding="utf-8")
        if program.evaluate:
            # The caller did not name this file, and may keep a model's only weights in it.
            if examples_file.exists() and not _is_from_an_export(examples_file):
                raise FileExistsError(
                    f"'{examples_file}' is not from an earlier export; "
                    "move it or choose another path"
                )
            arguments = zip(program.parameter_names(), program.examples, strict=True)
            arrays: dict[str, Any] = {f"args/{name}": array for name, array in arguments}
            arrays |= {f"results/{name}": array for name, array in program.evaluate().items()}
            with files.enter_context(replacing(examples_file)).open("wb") as file:
                np.savez(file, **arrays)
        if weights_path is not None:
            from safetensors.numpy import save

            names = program.parameter_names()
            weights = {names[i]: np.asarray(w, order="C") for i, w in program.weights.items()}
            files.enter_context(replacing(Path(weights_path))).write_bytes(save(weights))
    if not program.evaluate and _is_from_an_export(examples_file):
        examples_file.unlink()  # It describes the module that was just replaced.


def _is_from_an_export(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        return all(name.startswith(("args/", "results/")) for name in archive.namelist())
