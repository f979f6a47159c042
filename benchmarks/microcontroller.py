"""Sets the network of examples/cortex_m4 beside emx-onnx-cgen's C for it, under QEMU."""

import argparse
import importlib.metadata
import sys
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load_file

from benchmarks import report
from benchmarks.harness import HLO2CPP, build_folder, run

EXAMPLE = report.ROOT / "examples/cortex_m4"
PROCESSOR = "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard"
SECTIONS = "-ffunction-sections -fdata-sections -fno-math-errno"
QEMU = "qemu-system-arm -M mps2-an386 -display none -nic none -semihosting"
MOST_CODE, MOST_RAM = 12_000, 2_000  # For hlo2cpp, in bytes.

# The run lies between two calls of Mark, which show in QEMU's trace.
FIRMWARE = """
#include "board.h"
{declarations}
const float kSound[1][50] = {{{{{sound}}}}};
float chances[1][25];
__attribute__((noipa)) void Mark(void) {{}}
int Main(void) {{
  {set_up}
  Mark();
  {run}
  Mark();
  PrintNumber(StackBytes());
  for (int i = 0; i < 25; ++i) Print(" "), PrintNumber((int)(chances[0][i] * 1e7F));
  return 0;
}}
"""
NOTHING = {"declarations": "", "set_up": "", "run": '__asm__ volatile("" : : "r"(kSound));'}
OURS = {
    "declarations": '#include "network.h"\nstatic char arena[NETWORK_ARENA_SIZE(1)];',
    "set_up": """network_instance* model;
        network_options options = network_default_options();
        options.arena = arena, options.arena_size = sizeof(arena);
        if (network_create_with(&options, &model) != NETWORK_OK) return 1;
        const void* args[] = {kSound};
        void* results[] = {chances};""",
    "run": "if (network_run(model, args, 1, results, 1) != NETWORK_OK) return 1;",
}
THEIRS = {
    "declarations": "void model(const float sound[1][50], float chances[1][25]);",
    "set_up": "",
    "run": "model(kSound, chances);",
}
Layers = list[tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Cost:
    flash: int
    static_ram: int
    stack: int
    instructions: int


def read_layers() -> Layers:
    arrays = [array for _, array in sorted(load_file(EXAMPLE / "network.safetensors").items())]
    return list(zip(arrays[1::2], arrays[::2], strict=True))


def write_onnx(layers: Layers, file: Path) -> None:
    nodes, weights, x = [], [], "sound"
    for i, (w, b) in enumerate(layers):
        weights += [
            onnx.numpy_helper.from_array(w, f"w{i}"),
            onnx.numpy_helper.from_array(b, f"b{i}"),
        ]
        nodes.append(onnx.helper.make_node("Gemm", [x, f"w{i}", f"b{i}"], [f"h{i}"]))
        op, x = ("Softmax", "chances") if i == len(layers) - 1 else ("Relu", f"x{i}")
        nodes.append(onnx.helper.make_node(op, [f"h{i}"], [x]))
    sound, chances = (
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, width])
        for name, width in (("sound", 50), ("chances", 25))
    )
    graph = onnx.helper.make_graph(nodes, "rival", [sound], [chances], weights)
    onnx.save(onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)]), file)


def reference(layers: Layers, x: np.ndarray) -> np.ndarray:
    for w, b in layers[:-1]:
        x = np.maximum(x @ w + b, 0)
    powers = np.exp(x @ layers[-1][0] + layers[-1][1])
    return powers / powers.sum()


def measure(
    folder: Path, level: str, calls: dict[str, str], sources: list[str], sound: np.ndarray
) -> tuple[Cost, np.ndarray]:
    numbers = ", ".join(f"{value:.9e}F" for value in sound)
    (folder / "main.c").write_text(FIRMWARE.format(sound=numbers, **calls))
    link = f"-T{EXAMPLE}/board.ld", "-nostartfiles", "--specs=nano.specs", "-Wl,--gc-sections"
    flags = *f"{PROCESSOR} {SECTIONS} {level} -fno-exceptions".split(), f"-I{EXAMPLE}"
    files = "main.c", f"{EXAMPLE}/board.c", *sources
    run("arm-none-eabi-gcc", *flags, *files, *link, "-lm", folder=folder)
    text, data, bss = map(int, run("arm-none-eabi-size", folder / "a.out").output.split()[6:9])
    tracing = "-singlestep", "-d", "exec,nochain", "-D", "trace"
    printed = run(*QEMU.split(), *tracing, "-kernel", "a.out", folder=folder).output
    stack, *chances = map(int, printed.split()[-26:])
    trace = (folder / "trace").read_text().splitlines()
    first, last = (i for i, line in enumerate(trace) if line.endswith(" Mark"))
    return Cost(text + data, data + bss, stack, last - first), np.array(chances) / 1e7


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    layers = read_layers()
    weight_bytes = sum(w.nbytes + b.nbytes for w, b in layers)
    sound = np.sin(np.arange(50)) + np.random.default_rng(0).normal(size=50)
    rival = f"emx-onnx-cgen {importlib.metadata.version('emx-onnx-cgen')}"
    rows = []
    folder = build_folder("microcontroller")
    words = EXAMPLE / "network.hlo", f"--weights={EXAMPLE}/network.safetensors"
    run(HLO2CPP, *words, "--freestanding", "-o", folder / "network.cc")
    write_onnx(layers, folder / "rival.onnx")
    run(Path(sys.executable).with_name("emx-onnx-cgen"), "compile", "rival.onnx", folder=folder)
    for level in "-O2", "-Os":
        empty, _ = measure(folder, level, NOTHING, [], sound)
        for title, calls, source in ("hlo2cpp", OURS, "network.cc"), (rival, THEIRS, "rival.c"):
            cost, chances = measure(folder, level, calls, [source], sound)
            np.testing.assert_allclose(chances, reference(layers, sound), atol=1e-5)
            flash, static_ram, stack, instructions = np.subtract(astuple(cost), astuple(empty))
            stack = cost.stack  # The empty firmware's deepest frames do not lie beneath a run.
            code, ram = flash - weight_bytes, static_ram + stack
            if calls is OURS and (code >= MOST_CODE or ram >= MOST_RAM):
                raise SystemExit(f"error: {code} bytes of code and {ram} of RAM are too many")
            figures = code, static_ram, stack, ram, instructions
            rows.append([f"{title}, `{level}`", *(f"{each:,}" for each in figures)])
    head = ["Generator", "Code", "Static RAM", "Stack", "All RAM", "Instructions in a run"]
    report.publish("microcontroller", report.table(head, rows))


if __name__ == "__main__":
    main()
