"""Times two MPI ranks beside JAX with two CPU processes, on two cores.

Both sides are called from Python, and must agree.
"""

import argparse
import ctypes
import json
import math
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import report
from benchmarks.harness import HLO2CPP, build_folder

MPIRUN = "mpirun --allow-run-as-root --bind-to none -n 2 --mca pml ob1 --mca oob_tcp_if_include lo"
TRANSPORTS = "--mca btl self,vader", "--mca btl self,tcp --mca btl_tcp_if_include lo"
ROUNDS = 2
STEPS = 50  # Of the heat equation, in a run.
NETWORKS = {"fast": (2e-6, 10e9), "slow": (30e-6, 1e9)}  # Assumed seconds, and bytes a second.
CASES = {
    "heat_256": "Heat, 50 steps, 256 by 256 on each rank",
    "heat_1024": "Heat, 50 steps, 1024 by 1024 on each rank",
    "joined_1024": "The same, with halos joined to the tile",
    "train_128": "Data-parallel step, 4 layers of 128, 64 rows on each rank",
    "train_512": "Data-parallel step, 4 layers of 512, 64 rows on each rank",
    "train_1024": "Data-parallel step, 4 layers of 1024, 256 rows on each rank",
}


def program(case: str) -> tuple[Callable[..., Any], list[Any]]:
    """A function whose first argument is updated in place, and its global arguments."""
    import jax
    import jax.numpy as jnp

    from examples.heat.export import from_neighbour, solver

    kind, size = case.split("_")[0], int(case.split("_")[1])
    mesh = jax.sharding.Mesh(np.array(jax.devices("cpu")).reshape(2, 1), ("y", "x"))
    random = np.random.default_rng(0)

    def placed(spec: Any, *shape: int, scale: float = 1) -> jax.Array:
        whole = (scale * random.normal(size=shape)).astype(np.float32)
        return jax.make_array_from_callback(shape, jax.NamedSharding(mesh, spec), whole.__getitem__)

    if kind == "heat":
        return solver(mesh), [placed(jax.P("y", "x"), 2 * size, size)]

    @jax.shard_map(mesh=mesh, in_specs=jax.P("y"), out_specs=jax.P("y"))
    def joined(u: jax.Array) -> dict[str, jax.Array]:
        def step(_: int, u: jax.Array) -> jax.Array:
            rows = [from_neighbour(u[-1:], "y", -1), u, from_neighbour(u[:1], "y", 1)]
            p = jnp.pad(jnp.concatenate(rows), ((0, 0), (1, 1)))
            return u + 0.2 * (p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] - 4 * u)

        return {"u": jax.lax.fori_loop(0, STEPS, step, u)}

    if kind == "joined":
        return joined, [placed(jax.P("y"), 2 * size, size)]

    def loss_of(layers: Any, x: jax.Array, y: jax.Array) -> jax.Array:
        for w, b in layers:
            x = jnp.tanh(x @ w + b)
        return jnp.mean((x - y) ** 2)

    def train(u: Any, x: jax.Array, y: jax.Array) -> dict[str, Any]:
        loss, gradients = jax.value_and_grad(loss_of)(u, x, y)
        return {"loss": loss, "u": jax.tree.map(lambda p, g: p - 0.1 * g, u, gradients)}

    layers = [
        (placed(jax.P(), size, size, scale=size**-0.5), placed(jax.P(), size)) for _ in range(4)
    ]
    rows = 2 * (256 if size > 512 else 64)
    return train, [layers, placed(jax.P("y"), rows, size), placed(jax.P("y"), rows, size)]


def median_seconds(call: Callable[[], Any], count: int) -> float:
    times = []
    for _ in range(count + 2):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return float(np.median(times[2:]))


def calls_for(case: str) -> int:
    """Every process must make the same number."""
    return 5 if case.endswith("1024") else 20


def export(folder: Path) -> None:
    import hlo2cpp
    import jax

    jax.config.update("jax_num_cpu_devices", 2)
    for case in CASES:
        function, arguments = program(case)
        hlo2cpp.export(function, *arguments, donate=0, path=folder / f"{case}.hlo")
        stem = f"{folder}/{case}"
        subprocess.run([HLO2CPP, f"{stem}.hlo", "--emit=shared", "-o", f"{stem}.so"], check=True)


def pin(rank: int) -> None:
    os.sched_setaffinity(0, {sorted(os.sched_getaffinity(0))[rank]})


def time_jax(rank: int, port: int, is_pinned: bool) -> dict[str, float]:
    if is_pinned:
        pin(rank)
    import jax

    jax.distributed.initialize(
        f"127.0.0.1:{port}", 2, rank, coordinator_bind_address=f"127.0.0.1:{port}"
    )

    def time_case(case: str) -> float:
        function, arguments = program(case)
        compiled = jax.jit(function, donate_argnums=0).lower(*arguments).compile()

        def call() -> None:
            arguments[0] = jax.block_until_ready(compiled(*arguments))["u"]

        return median_seconds(call, calls_for(case))

    return {case: time_case(case) for case in CASES}


def time_ours(rank: int, folder: Path) -> dict[str, float]:
    pin(rank)
    mpi = ctypes.CDLL("libmpi.so", ctypes.RTLD_GLOBAL)
    mpi.MPI_Init(None, None)

    def time_case(case: str) -> float:
        library = ctypes.CDLL(str(folder / f"{case}.so"))
        create, run = library[f"{case}_create"], library[f"{case}_run"]
        create.restype = ctypes.c_void_p
        file = np.load(folder / f"{case}.{rank}.npz")
        args = [file[name] for name in file if name.startswith("args/")]
        expected = [file[name] for name in file if name.startswith("results/")]
        updated = iter(args)  # The scalars come first among the results.
        results = [next(updated) if each.ndim else np.empty_like(each) for each in expected]
        words: list[Any] = [ctypes.c_void_p(create(1))]
        for arrays in args, results:
            pointers = (ctypes.c_void_p * len(arrays))(*(each.ctypes.data for each in arrays))
            words += [pointers, ctypes.c_size_t(len(arrays))]
        if status := run(*words):
            raise RuntimeError(f"{case} returned {status}")
        for got, wanted in zip(results, expected, strict=True):
            np.testing.assert_allclose(got, wanted, rtol=1e-4, atol=1e-5)
        return median_seconds(lambda: run(*words), calls_for(case))

    times = {case: time_case(case) for case in CASES}
    mpi.MPI_Finalize()
    return times


def race() -> dict[str, list[float]]:
    """The seconds of JAX, pinned and free, and then ours on each transport."""
    worker = [sys.executable, "-m", "benchmarks.ranks"]

    def jax_side(*flags: str) -> Any:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [*worker, "--port", str(port), *flags, "--jax"]
        with subprocess.Popen([*command, "1"], stdout=subprocess.DEVNULL):
            return subprocess.check_output([*command, "0"])

    def our_side(transport: str) -> Any:
        return subprocess.check_output([*f"{MPIRUN} {transport}".split(), *worker, "--ours"])

    def one_round() -> list[Any]:
        outputs = jax_side("--pin"), jax_side(), *map(our_side, TRANSPORTS)
        return [json.loads(each.splitlines()[-1]) for each in outputs]

    rounds = [one_round() for _ in range(ROUNDS)]
    sides = list(zip(*rounds, strict=True))
    return {case: [min(times[case] for times in side) for side in sides] for case in CASES}


def measured_table(best: dict[str, list[float]]) -> str:
    rows = []
    for case, seconds in best.items():
        theirs, ours = seconds[:2], seconds[2:]
        speedups = (f"{report.duration(each)} ({min(theirs) / each:.1f})" for each in ours)
        rows.append([CASES[case], *map(report.duration, theirs), *speedups])
    return report.table(["Program", "JAX, pinned", "JAX, free", "Shared memory", "TCP"], rows)


def modelled_table(best: dict[str, list[float]]) -> str:
    """A step of the heat equation on many ranks, by the formula in docs/performance.md."""
    columns = [(side, network) for side in (256, 1024) for network in NETWORKS]

    def cell(ranks: int, side: int, network: str) -> str:
        (latency, bandwidth), work = NETWORKS[network], best[f"heat_{side}"][2] / STEPS
        gather = latency * math.ceil(math.log2(ranks)) + 8 * (ranks - 1) / bandwidth
        step = work + 4 * (latency + 4 * side / bandwidth) + gather / STEPS
        return f"{report.duration(step)} ({work / step:.0%})"

    head = ["Ranks, modelled", *(f"T = {side}, {network}" for side, network in columns)]
    rows = [[f"{n:,}", *(cell(n, *column) for column in columns)] for n in (4, 16, 100, 1000)]
    return report.table(head, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ours", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--jax", type=int, help=argparse.SUPPRESS)
    parser.add_argument("--pin", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--port", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.jax is not None:
        print(json.dumps(time_jax(options.jax, options.port, options.pin)))
    elif options.ours:
        rank = int(os.environ["OMPI_COMM_WORLD_RANK"])
        times = time_ours(rank, build_folder("ranks"))
        if rank == 0:
            print(json.dumps(times))
    else:
        export(build_folder("ranks"))
        best, setting = race(), report.setting(f"JAX {version('jax')}")
        report.publish("ranks", setting, measured_table(best), modelled_table(best))


if __name__ == "__main__":
    main()
