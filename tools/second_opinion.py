"""Checks the reference interpreter against XLA:CPU, on the random modules saved in a folder.

docs/development.md says how to save them. Exits with 1 if the two disagree on any.
"""

import argparse
import os
import re
from collections import Counter
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path

import numpy as np

# Each op as it is written: rounded by itself, and with no rewrite that takes a reducer to commute
# or its initial value to be an identity.
XLA_FLAGS = (
    "--xla_allow_excess_precision=false --xla_backend_optimization_level=0"
    " --xla_disable_hlo_passes=algsimp,reduce-window-rewriter,tree_reduction_rewriter"
)


def run_xla(text: str, stored: bytes) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each of XLA's results, beside the interpreter's. `stored` has the arguments, then those."""
    import jax
    from jax._src.lib import _jax, xla_client

    jax.config.update("jax_enable_x64", True)
    offset = 0

    def take(sizes: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
        nonlocal offset
        array = np.frombuffer(stored, dtype, int(np.prod(sizes)), offset).reshape(sizes)
        offset += array.nbytes
        return array

    proto = xla_client.hlo.hlo_module_from_text(text).as_serialized_hlo_module_proto()
    shapes = xla_client.XlaComputation(proto).program_shape().parameter_shapes()
    arguments = [jax.device_put(take(s.dimensions(), s.numpy_dtype())) for s in shapes]
    device = jax.devices("cpu")[0]
    executable = device.client.compile_and_load(
        _jax.mlir.hlo_to_stablehlo(proto),
        xla_client.DeviceList((device,)),
        xla_client.CompileOptions(),
    )
    return [(np.asarray(r), take(r.shape, r.dtype)) for r in executable.execute(arguments)]


def agree(a: np.ndarray, b: np.ndarray) -> bool:
    if "int" in a.dtype.name:
        return bool(np.array_equal(a, b))
    wide = a.astype(np.complex128), b.astype(np.complex128)
    return bool(np.allclose(*wide, rtol=1e-5, atol=1e-4, equal_nan=True))


def verdict(module: Path) -> str:
    text = module.read_text()
    if " bitcast(" in text:  # XLA chooses layouts of its own, on which the answer depends.
        return "not comparable"
    try:
        pairs = run_xla(text, module.with_suffix(".bin").read_bytes())
    except RuntimeError as error:
        print(f"{module.name}: XLA refuses it: {str(error).splitlines()[0][:200]}", flush=True)
        return "refused by XLA"
    body, _, root = text.rpartition("ROOT r = tuple(")
    for name, (theirs, ours) in zip(re.findall(r"\w+", root), pairs, strict=True):
        if not agree(theirs, ours):
            definition = re.findall(rf" ({name} = .*)", body)[-1]
            print(f"{module.name}: the first difference is in {definition}", flush=True)
            return "different"
    return "the same"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    modules = sorted(parser.parse_args().folder.glob("*.hlo"))
    os.environ["JAX_PLATFORMS"] = "cpu"
    os.environ["XLA_FLAGS"] = XLA_FLAGS
    counts: Counter[str] = Counter()
    worker = ProcessPoolExecutor(1)
    for module in modules:
        try:
            counts[worker.submit(verdict, module).result()] += 1
        except BrokenProcessPool:
            print(f"{module.name}: XLA crashes on it", flush=True)
            counts["refused by XLA"] += 1
            worker = ProcessPoolExecutor(1)
    print(", ".join(f"{count} {name}" for name, count in counts.most_common()))
    raise SystemExit(counts["different"] > 0 or counts["the same"] == 0)


if __name__ == "__main__":
    main()
