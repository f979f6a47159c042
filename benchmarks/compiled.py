"""Builds a benchmark's program with hlo2cpp, and calls it through its C interface."""

import argparse
import ctypes
import math
import subprocess
from ctypes import c_int64, c_size_t, c_void_p
from pathlib import Path

import jax
import numpy as np

from benchmarks.contenders import Call, address, writing
from benchmarks.race import aligned
from benchmarks.small_programs import Program


def lowered(program: Program) -> jax.stages.Lowered:
    return jax.jit(program.function).lower(*program.arguments)


def empty_result(program: Program) -> np.ndarray:
    shape = jax.eval_shape(program.function, *program.arguments).shape
    return aligned(1, math.prod(shape), np.dtype(np.float32)).reshape(shape)


def built(module: Path, options: argparse.Namespace, *flags: str) -> ctypes.CDLL:
    path = module.with_name(f"{module.stem}{''.join(flags)}.so")
    command = [options.hlo2cpp, module, *flags, "--name", "model", "--emit=shared", "-o", path]
    subprocess.run(command, check=True)
    return ctypes.CDLL(str(path))


def call_of(library: ctypes.CDLL, program: Program, **sizes: int) -> Call:
    library.model_create.restype = c_void_p
    result, count = empty_result(program), len(program.arguments)
    arguments = (c_void_p * count)(*map(address, program.arguments)), c_size_t(count)
    results = (c_void_p * 1)(address(result)), c_size_t(1)
    instance = c_void_p(library.model_create(1))
    for name, value in sizes.items():
        if library.model_set_size(instance, name.encode(), c_int64(value)) != 0:
            raise ValueError(f"{program.name} does not take {name} = {value}")
    return writing(result, library.model_run, instance, *arguments, *results)


def generated(program: Program, options: argparse.Namespace, *flags: str) -> Call:
    module = options.folder / f"{program.name}.hlo"
    module.write_text(lowered(program).as_text("hlo"))
    return call_of(built(module, options, *flags), program)
