"""Times Jacobians and Hessians beside the C that CasADi generates from SX, on one core."""

import argparse
import ctypes
import math
import operator
import os
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable
from ctypes import c_double, c_int64, c_void_p
from dataclasses import dataclass
from functools import partial, partialmethod
from pathlib import Path
from typing import Any

import casadi
import jax
import numpy as np

from benchmarks import report
from benchmarks.control_models import HORIZONS, MODELS, Model
from benchmarks.harness import CXX, HLO2CPP, address, aligned, build_folder, pinned

CC = shlex.split(os.environ.get("CC", "cc"))
FLAGS = ["-O2", "-march=native", "-shared", "-fPIC"]
ROUNDS, TURN_SECONDS = 30, 0.003
# The C compiler takes minutes for CasADi's code beyond this.
MAX_CASADI_VARIABLES = 1000


class Symbol:
    """One of CasADi's scalars, as an element of NumPy's arrays. An SX would take over the array."""

    def __init__(self, value: Any) -> None:
        self.value = value

    @staticmethod
    def of(operand: Any) -> casadi.SX:
        return operand.value if isinstance(operand, Symbol) else casadi.SX(float(operand))

    def _apply(self, function: Callable[..., Any], *others: Any, is_right: bool = False) -> Any:
        if any(isinstance(other, np.ndarray) for other in others):
            return NotImplemented
        operands = [self.value, *map(Symbol.of, others)]
        return Symbol(function(*(operands[::-1] if is_right else operands)))


for _name in ("add", "sub", "mul", "truediv", "neg"):
    _operator = getattr(operator, _name)
    setattr(Symbol, f"__{_name}__", partialmethod(Symbol._apply, _operator))
    setattr(Symbol, f"__r{_name}__", partialmethod(Symbol._apply, _operator, is_right=True))
for _name in ("sin", "cos", "sqrt"):
    setattr(Symbol, _name, partialmethod(Symbol._apply, getattr(casadi, _name)))


@dataclass
class Contender:
    seconds_each: Callable[[int], float]  # Of so many calls.
    result: np.ndarray
    build_seconds: float
    code_bytes: int
    best: float = math.inf


class Builder:
    def __init__(self) -> None:
        self._folder = build_folder("derivatives")
        source, harness = Path(__file__).with_name("repeat_calls.cc"), self._folder / "repeat.so"
        subprocess.run([*CXX, *FLAGS, source, "-o", harness], check=True)
        self._harness = ctypes.CDLL(str(harness))
        self._harness.TimeGenerated.restype = self._harness.TimeCasadi.restype = c_double

    def ours(self, name: str, model: Model, x: np.ndarray, is_sparse: bool) -> Contender:
        differentiate = jax.jacfwd if model.order == 1 else jax.hessian
        lowered = jax.jit(differentiate(partial(model.function, jax.numpy))).lower(x)
        module = self._folder / f"{name}.hlo"
        module.write_text(lowered.as_text("hlo"))
        path = module.with_suffix(".so")
        flags = ["--fast-math", *["--sparse=result"] * is_sparse, "--name=model", "--emit=shared"]
        start = time.perf_counter()
        subprocess.run([HLO2CPP, module, *flags, "-o", path], check=True)
        seconds = time.perf_counter() - start
        library = ctypes.CDLL(str(path))
        library.model_create.restype = c_void_p
        library.model_result_info.restype = ctypes.POINTER(c_int64)
        result = aligned([library.model_result_info(c_int64(0))[4] // 8], x.dtype)
        function = library.model_run, c_void_p(library.model_create(1))
        timer = partial(repeat, self._harness.TimeGenerated, x, result, function)
        return Contender(timer, result, seconds, code_bytes(path))

    def casadi(self, name: str, model: Model, x: np.ndarray, is_sparse: bool) -> Contender:
        start = time.perf_counter()
        variables = casadi.SX.sym("x", len(x))
        values = model.function(np, np.array([Symbol(variables[i]) for i in range(len(x))]))
        values = casadi.vertcat(*map(Symbol.of, np.ravel(values)))
        matrix = (
            casadi.jacobian(values, variables)
            if model.order == 1
            else casadi.hessian(values, variables)[0]
        )
        # A dense matrix of CasADi's is column-major, and JAX's is row-major.
        matrix = matrix if is_sparse else casadi.densify(matrix.T)
        generator = casadi.CodeGenerator(f"{name}_casadi.c")
        generator.add(casadi.Function("model", [variables], [matrix], {"cse": True}))
        source = Path(generator.generate(f"{self._folder}/"))
        path = source.with_suffix(".so")
        subprocess.run([*CC, *FLAGS, source, "-o", path, "-lm"], check=True)
        seconds = time.perf_counter() - start
        result = aligned([matrix.nnz()], x.dtype)
        timer = partial(repeat, self._harness.TimeCasadi, x, result, [ctypes.CDLL(str(path)).model])
        return Contender(timer, result, seconds, code_bytes(path))


def repeat(harness: Any, x: np.ndarray, result: np.ndarray, function: Any, count: int) -> float:
    return harness(c_int64(count), address(x), address(result), *function)


def code_bytes(library: Path) -> int:
    sections = subprocess.run(["size", "-A", library], check=True, capture_output=True, text=True)
    return next(int(x.split()[1]) for x in sections.stdout.splitlines() if x.startswith(".text"))


def entrants(builder: Builder, name: str, model: Model, is_sparse: bool) -> list[Contender]:
    """Ours, and then CasADi's if it is small enough. They must agree."""
    x = np.random.default_rng(0).normal(size=model.variables)
    makers = [builder.ours] + [builder.casadi] * (model.variables <= MAX_CASADI_VARIABLES)
    pair = [make(name + "_sparse" * is_sparse, model, x, is_sparse) for make in makers]
    for contender in pair:
        contender.seconds_each(1)
    # Either pattern may hold elements that cancel, and so are all but zero.
    ours, theirs = (
        c.result[abs(c.result) > 1e-9] if is_sparse else c.result for c in (pair[0], pair[-1])
    )
    if ours.shape != theirs.shape or not np.allclose(ours, theirs, rtol=1e-9, atol=1e-9):
        raise SystemExit(f"error: the two differ on {name}")
    return pair


def race(contenders: list[Contender]) -> None:
    """A round visits everything, so that a busy spell cannot spoil all the times of any one."""
    for _ in range(ROUNDS):
        for each in contenders:
            count = math.ceil(TURN_SECONDS / min(each.best, each.seconds_each(3)))
            each.best = min(each.best, each.seconds_each(count))


def cell(pair: list[Contender], figure: Callable[[Contender], float], digits: int = 0) -> str:
    return " / ".join(f"{figure(each):,.{digits}f}" for each in pair)


def speedup(pair: list[Contender]) -> float:
    return pair[-1].best / pair[0].best


def times(pair: list[Contender]) -> list[str]:
    return [cell(pair, lambda c: c.best * 1e9), f"{speedup(pair):.2f}" if len(pair) > 1 else ""]


def costs(pair: list[Contender]) -> list[str]:
    return [cell(pair, lambda c: c.build_seconds, 1), cell(pair, lambda c: c.code_bytes / 1000)]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    jax.config.update("jax_enable_x64", True)
    builder = Builder()
    dense, sparse, horizons = (
        [entrants(builder, name, model, is_sparse) for name, model in models.items()]
        for models, is_sparse in ((MODELS, False), (MODELS, True), (HORIZONS, True))
    )
    with pinned():
        race([each for pair in dense + sparse + horizons for each in pair])

    rows = [
        [f"{model.label}, {model.variables}", *times(whole), *times(nonzeros), *costs(whole)]
        for model, whole, nonzeros in zip(MODELS.values(), dense, sparse, strict=True)
    ]
    means = [f"{statistics.geometric_mean(map(speedup, each)):.2f}" for each in (dense, sparse)]
    rows.append(["Geometric mean", "", means[0], "", means[1], "", ""])
    head = ["Dense, ns", "Speedup, dense", "Sparse, ns", "Speedup, sparse", "Build, s", "Code, kB"]
    longer = [
        [m.label, *times(p), *costs(p)] for m, p in zip(HORIZONS.values(), horizons, strict=True)
    ]
    report.publish(
        "derivatives",
        report.setting(f"JAX {jax.__version__}", f"CasADi {casadi.__version__}"),
        report.table(["Derivative, variables", *head], rows),
        report.table(["Collocation", *head[2:]], longer),
    )


if __name__ == "__main__":
    main()
