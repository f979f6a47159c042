"""Times hlo2cpp's matrix products beside OpenBLAS, oneDNN and XLA:CPU, on one core."""

import argparse
import json
import os
import platform
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from benchmarks.gemm import tables
from benchmarks.gemm.race import race
from benchmarks.gemm.suite import PRODUCTS, TARGETS, Results
from benchmarks.harness import CXX, HLO2CPP, build_folder, in_new_process

STEPS = ("build", "time", "report")
# Those of `hlo2cpp --emit=shared`, which cannot be given another target.
FLAGS = shlex.split(
    "-std=c++17 -O2 -DNDEBUG -fno-exceptions -fPIC -shared -pthread -DHWY_COMPILE_ONLY_STATIC"
    " -DHWY_DISABLE_PCLMUL_AES -ffp-contract=off -fno-tree-vectorize -fno-tree-slp-vectorize"
    " -fno-delete-null-pointer-checks -DHLO2CPP_FLAGS_ARE_SET -DHWY_NO_LIBCXX"
)
# Settings that would keep a library from its best kernels.
HANDICAPS = (
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "ONEDNN_MAX_CPU_ISA",
    "DNNL_MAX_CPU_ISA",
    "XLA_FLAGS",
)


def build(folder: Path, targets: list[str]) -> None:
    generated = folder / "generated"
    generated.mkdir(parents=True, exist_ok=True)
    sources = [Path(__file__).with_name("peak.cc")]
    for product in PRODUCTS:
        module = generated / f"{product.name}.hlo"
        module.write_text(product.module())
        sources.append(module.with_suffix(".cc"))
        subprocess.run([HLO2CPP, module, "--name", "model", "-o", sources[-1]], check=True)

    version = subprocess.check_output([*CXX, "--version"], text=True).splitlines()[0]
    commands = []
    for target in targets:
        (folder / target).mkdir(exist_ok=True)
        (folder / target / "compiler.txt").write_text(version)
        command = [*CXX, *FLAGS, *TARGETS[target].flags, f"-I{generated}"]
        commands += [[*command, s, "-o", folder / target / f"{s.stem}.so"] for s in sources]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(subprocess.check_call, commands))


def time_target(target: str, folder: Path, rounds: int) -> None:
    for name in HANDICAPS:
        os.environ.pop(name, None)
    os.environ.update(TARGETS[target].environment, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    results = in_new_process(1, race, TARGETS[target], folder, rounds)
    (folder / "results.json").write_text(json.dumps(asdict(results), indent=2))
    print(tables.table(TARGETS[target].title, results), end="\n\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    targets = list(TARGETS) if platform.machine() == "x86_64" else ["native"]
    folder = build_folder("products")

    if "build" in options.steps:
        build(folder, targets)
    if "time" in options.steps:
        for target in targets:
            time_target(target, folder / target, options.rounds)
    if "report" in options.steps:
        saved = {target: (folder / target / "results.json").read_text() for target in targets}
        results = {target: Results(**json.loads(text)) for target, text in saved.items()}
        tables.publish(results)


if __name__ == "__main__":
    main()
