"""Builds a benchmark's program with hlo2cpp, and calls it through its C interface."""

import ctypes
import subprocess
from ctypes import c_int64, c_size_t, c_void_p
from pathlib import Path

import jax
import numpy as np

from benchmarks.harness import HLO2CPP, Call, Program, address, aligned, build_folder, writing


def lowered(program: Program) -> jax.stages.Lowered:
    return jax.jit(program.function).lower(*program.arguments)


def empty_result(program: Program) -> np.ndarray:
    return aligned(jax.eval_shape(program.function, *program.arguments).shape)


def built(module: Path, *flags: str) -> ctypes.CDLL:
    path = module.with_name(f"{module.stem}{''.join(flags)}.so")
    subprocess.run(
        [HLO2CPP, module, *flags, "--name=model", "--emit=shared", "-o", path], check=True
    )
    return ctypes.CDLL(str(path))


def call_on(
    library: ctypes.CDLL, arguments: list[np.ndarray], result: np.ndarray, **sizes: int
) -> Call:
    """The call keeps only the addresses of the arguments."""
    library.model_create.restype = c_void_p
    instance = c_void_p(library.model_create(1))
    for name, value in sizes.items():
        if library.model_set_size(instance, name.encode(), c_int64(value)) != 0:
            raise ValueError(f"the model does not take {name} = {value}")
    given = (c_void_p * len(arguments))(*map(address, arguments)), c_size_t(len(arguments))
    wanted = (c_void_p * 1)(address(result)), c_size_t(1)
    return writing(result, library.model_run, instance, *given, *wanted)


def written(program: Program) -> Path:
    module = build_folder("programs") / f"{program.name}.hlo"
    module.write_text(lowered(program).as_text("hlo"))
    return module


def generated(program: Program, *flags: str) -> Call:
    return call_on(built(written(program), *flags), program.arguments, empty_result(program))
