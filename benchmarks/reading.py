"""Times `hlo2cpp inspect` on exports that are mostly weights, and gives its peak memory."""

import argparse
from typing import Any

import jax
import numpy as np

from benchmarks import report
from benchmarks.harness import HLO2CPP, build_folder, run

WIDTH = 1000  # So a layer has 4 MB of weights.


def export(layers: int) -> bytearray:
    random = np.random.default_rng(0)
    weights = [random.standard_normal((WIDTH, WIDTH), np.float32) for _ in range(layers)]

    def network(x: Any) -> Any:
        for matrix in weights:
            x = jax.numpy.tanh(x @ matrix)
        return x

    return jax.export.export(jax.jit(network))(np.zeros((8, WIDTH), np.float32)).serialize()


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    file, rows = build_folder("reading") / "network.jax", []
    for layers in 5, 25, 50:
        size = file.write_bytes(export(layers))
        seconds, peak, _ = min(run(HLO2CPP, "inspect", file) for _ in range(3))
        rows.append([f"{size / 1e6:.0f} MB", f"{seconds:.2f}", f"{peak / size:.1f}"])
    head = ["File", "Seconds", "Peak memory, over the file's size"]
    report.publish("reading", report.setting(), report.table(head, rows))


if __name__ == "__main__":
    main()
