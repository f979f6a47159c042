"""What the benchmarks share: where they build, their arrays, and how they time a call."""

import math
import multiprocessing
import os
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from ctypes import c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from benchmarks.report import ROOT

HLO2CPP = Path(os.environ.get("HLO2CPP_EXECUTABLE", ROOT / "build/bin/hlo2cpp"))
CXX = shlex.split(os.environ.get("CXX", "c++"))
ALIGNMENT = 64
TURN_SECONDS = 0.03
REST_SECONDS = 0.05  # For a contender's threads to stop spinning.

Call = Callable[[], Any]  # Does the work once, and returns its result.
T = TypeVar("T")


@dataclass(frozen=True)
class Program:
    label: str
    function: Callable[..., Any]
    arguments: list[Any]

    @property
    def name(self) -> str:
        return self.function.__name__


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str


def build_folder(name: str) -> Path:
    folder = ROOT / "build/benchmarks" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def run(*command: str | Path, folder: Path | None = None) -> Run:
    """A child's peak memory would start as this process's, so `time` starts it."""
    timed = ["time", "--format=@%e %M", *command]
    done = subprocess.run(timed, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"error: {command[0]} failed:\n{done.stdout}{done.stderr}")
    messages, _, figures = done.stderr.rpartition("@")
    seconds, kilobytes = figures.split()
    return Run(float(seconds), 1024 * int(kilobytes), done.stdout + messages)


def aligned(shape: Sequence[int], dtype: Any = np.float32) -> np.ndarray:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + ALIGNMENT, np.uint8)
    return raw[-raw.ctypes.data % ALIGNMENT :][:size].view(dtype).reshape(shape)


def address(array: np.ndarray) -> c_void_p:
    return c_void_p(array.ctypes.data)


def writing(result: np.ndarray, function: Callable[..., object], *arguments: object) -> Call:
    def call() -> np.ndarray:
        function(*arguments)
        return result

    return call


@contextmanager
def pinned(count: int = 1) -> Iterator[None]:
    """Holds this thread, and whatever it starts meanwhile, to so many cores."""
    cores = os.sched_getaffinity(0)
    if len(cores) < count:
        raise SystemExit(f"error: this needs {count} cores")
    os.sched_setaffinity(0, sorted(cores)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def in_new_process(cores: int, function: Callable[..., T], *arguments: object) -> T:
    """Libraries count the cores and choose their kernels only once, as they load."""
    with pinned(cores), ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def least_seconds(call: Call) -> float:
    least, end = math.inf, time.perf_counter() + TURN_SECONDS
    while (start := time.perf_counter()) < end:
        call()
        least = min(least, time.perf_counter() - start)
    return least


def least_seconds_rested(call: Call) -> float:
    """For contenders that have threads."""
    time.sleep(REST_SECONDS)
    call()  # The others have had the caches.
    return least_seconds(call)


def best_of(
    rounds: int, contenders: Sequence[Any], turn: Callable[[Any], float] = least_seconds
) -> list[float]:
    """A round visits everything, so that a busy spell cannot spoil all the times of any one."""
    return np.min([[turn(each) for each in contenders] for _ in range(rounds)], axis=0).tolist()
