"""Times `hlo2cpp inspect` on exports that are mostly weights, and gives its peak memory."""

import argparse
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import jax
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 1000  # So a layer has 4 MB of weights.


def export(layers: int) -> bytearray:
    random = np.random.default_rng(0)
    weights = [random.standard_normal((WIDTH, WIDTH), np.float32) for _ in range(layers)]

    def network(x: Any) -> Any:
        for matrix in weights:
            x = jax.numpy.tanh(x @ matrix)
        return x

    return jax.export.export(jax.jit(network))(np.zeros((8, WIDTH), np.float32)).serialize()


def measure(command: list[str | Path]) -> tuple[float, int]:
    """Seconds and bytes. A child's peak would start as this process's, so `time` starts it."""
    done = subprocess.run(
        ["/usr/bin/time", "--format=%e %M", *command], capture_output=True, check=True, text=True
    )
    seconds, kilobytes = done.stderr.split()[-2:]
    return float(seconds), 1024 * int(kilobytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hlo2cpp", type=Path, default=ROOT / "build/bin/hlo2cpp")
    program = parser.parse_args().hlo2cpp
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "network.jax")
        for layers in 5, 25, 50:
            size = file.write_bytes(export(layers))
            seconds, peak = min(measure([program, "inspect", file]) for _ in range(3))
            print(f"{size / 1e6:4.0f} MB: {seconds:.2f} s, {peak / size:.2f} times its size")


if __name__ == "__main__":
    main()
