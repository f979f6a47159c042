"""The weights of apply.hlo. The callers in C have the same formulas."""

import json
import struct
from pathlib import Path

HERE = Path(__file__).parent
MODULES = HERE / "apply.hlo", HERE / "peek.hlo"
W = [float((3 * i) % 7 - 3) for i in range(64 * 300)]
BIAS = [float(-j) for j in range(300)]


def write_tensor(file: Path, name: str, shape: list[int], values: list[float]) -> Path:
    entry = {"dtype": "F32", "shape": shape, "data_offsets": [0, 4 * len(values)]}
    header = json.dumps({name: entry}).encode().ljust(128)
    file.write_bytes(struct.pack(f"<Q128s{len(values)}f", len(header), header, *values))
    return file
