"""Times each call of some small programs beside XLA:CPU, IREE and Eigen, on one core."""

import argparse
import ctypes
import gc
import shlex
import subprocess
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import iree.compiler
import iree.runtime
import jax
import numpy as np

from benchmarks import report
from benchmarks.compiled import empty_result, generated, lowered
from benchmarks.harness import CXX, Call, Program, address, build_folder, pinned, writing
from benchmarks.small_programs import kalman_filter, programs

ROUNDS, CALLS_PER_ROUND = 10, 1000


def xla(program: Program) -> Call:
    compiled, arguments = lowered(program).compile(), jax.device_put(program.arguments)
    return lambda: compiled(*arguments).block_until_ready()


def compiled_by_iree(program: Program) -> Call | None:
    try:
        binary = iree.compiler.compile_str(
            lowered(program).as_text(),
            input_type="stablehlo",
            target_backends=["llvm-cpu"],
            extra_args=["--iree-llvmcpu-target-cpu=host", "--iree-opt-level=O3"],
        )
    except iree.compiler.CompilerToolError as error:
        print(f"IREE cannot compile {program.name}: {str(error)[:300]}")
        return None
    config = iree.runtime.Config("local-sync")
    module = iree.runtime.VmModule.copy_buffer(config.vm_instance, binary)
    main = iree.runtime.load_vm_module(module, config).main
    arguments = [iree.runtime.asdevicearray(config.device, a) for a in program.arguments]
    return lambda: main(*arguments)


def eigen(program: Program) -> Call | None:
    if program.function is not kalman_filter:
        return None
    path = build_folder("latency") / "kalman_eigen.so"
    flags = shlex.split("-std=c++17 -O3 -march=native -DNDEBUG -shared -fPIC")
    source = Path(__file__).with_name("kalman_eigen.cc")
    subprocess.run([*CXX, *flags, source, "-o", path], check=True)
    result = empty_result(program)
    function = ctypes.CDLL(str(path)).KalmanFilter
    return writing(result, function, *map(address, [*program.arguments, result]))


CONTENDERS: dict[str, Callable[[Program], Call | None]] = {
    "hlo2cpp": generated,
    "XLA:CPU": xla,
    "IREE": compiled_by_iree,
    "Eigen": eigen,
}


def checked_calls(program: Program) -> dict[str, Call]:
    expected = np.asarray(program.function(*jax.device_put(program.arguments)))
    calls = {name: call for name, make in CONTENDERS.items() if (call := make(program))}
    for name, call in calls.items():
        if not np.allclose(np.asarray(call()), expected, rtol=1e-3, atol=1e-3):
            raise SystemExit(f"error: {name} is wrong on {program.label}")
    return calls


def microseconds(calls: dict[str, Call]) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(ROUNDS):
        for name, call in calls.items():
            call()
            for _ in range(CALLS_PER_ROUND):
                start = time.perf_counter_ns()
                call()
                times[name].append((time.perf_counter_ns() - start) / 1000)
    return times


def row(program: Program, times: dict[str, list[float]]) -> list[str]:
    def cell(name: str) -> str:
        return "{:.1f} / {:.1f}".format(*np.percentile(times[name], [50, 99.9]))

    return [program.label, *(cell(name) if name in times else "" for name in CONTENDERS)]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_cpu_enable_async_dispatch", False)

    with pinned():
        field = [(program, checked_calls(program)) for program in programs()]
        gc.disable()
        rows = [row(program, microseconds(calls)) for program, calls in field]
    setting = report.setting(f"jaxlib {version('jaxlib')}", f"IREE {version('iree-base-compiler')}")
    report.publish("latency", setting, report.table(["Program", *CONTENDERS], rows))


if __name__ == "__main__":
    main()
