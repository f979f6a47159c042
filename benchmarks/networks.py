"""Races ONNX Runtime and OpenVINO on PyTorch's networks."""

import argparse
import statistics
from pathlib import Path
from typing import Any

import hlo2cpp
import numpy as np
import onnxruntime
import openvino
import timm
import torch
import transformers

from benchmarks import report
from benchmarks.harness import Call, best_of, build_folder, least_seconds_rested, pinned

IMAGE_MODELS = {
    "ResNet-18": "resnet18",
    "ResNet-50": "resnet50",
    "MobileNet V2": "mobilenetv2_100",
    "MobileNet V3": "mobilenetv3_large_100",
    "EfficientNet-B0": "efficientnet_b0",
    "ConvNeXt-Atto": "convnext_atto",
    "ViT-Tiny": "vit_tiny_patch16_224",
}
CASES = [(name, "f32") for name in (*IMAGE_MODELS, "MiniLM")] + [
    (name, "bf16") for name in ("ResNet-18", "MiniLM")
]
# Of the root mean square of the difference from PyTorch in f32, over that of its result.
TOLERANCES = {"f32": 1e-3, "bf16": 0.1}


class Encoder(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = transformers.AutoModel.from_pretrained(
            "sentence-transformers/all-MiniLM-L6-v2"
        )

    def forward(self, tokens: torch.Tensor) -> Any:
        return self.model(tokens).last_hidden_state


def load(name: str) -> tuple[torch.nn.Module, torch.Tensor]:
    torch.manual_seed(0)
    if name not in IMAGE_MODELS:
        return Encoder().eval(), torch.randint(1000, 20000, (1, 128))
    # Random weights take as long as trained ones, once the batch norms have seen some images.
    model = timm.create_model(IMAGE_MODELS[name])
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            # Some start at 0, and would hide their layers.
            torch.nn.init.uniform_(module.weight, 0.1, 0.3 if module.weight[0] == 0 else 1)
    torch.optim.swa_utils.update_bn([torch.randn(4, 3, 224, 224)], model)
    return model.eval(), torch.randn(1, 3, 224, 224)


def with_hlo2cpp(model: torch.nn.Module, x: torch.Tensor, precision: str, threads: int) -> Call:
    if precision == "bf16":
        model = model.to(torch.bfloat16)
        x = x.to(torch.bfloat16) if x.is_floating_point() else x
    compiled = hlo2cpp.compile(model, x, threads=threads)
    return lambda: compiled(x)


def with_onnx_runtime(path: Path, x: torch.Tensor, threads: int) -> Call:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session, inputs = onnxruntime.InferenceSession(path, options), {"x": x.numpy()}
    return lambda: session.run(None, inputs)[0]


def with_openvino(path: Path, x: torch.Tensor, precision: str, threads: int) -> Call:
    options = {
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_NUM_THREADS": threads,
        "INFERENCE_PRECISION_HINT": precision,
        "ENABLE_CPU_PINNING": False,
    }
    request = openvino.Core().compile_model(path, "CPU", options).create_infer_request()
    inputs = [x.numpy()]
    return lambda: request.infer(inputs, share_inputs=True, share_outputs=True)[0]


def race(name: str, precision: str, rounds: int) -> dict[int, list[float]]:
    """The seconds of each contender, by the number of threads."""
    model, x = load(name)
    path = build_folder("networks") / f"{name}.onnx"
    with torch.no_grad():
        expected = model(x).numpy()
        torch.onnx.export(model, (x,), path, input_names=["x"], dynamo=False)
    times = {}
    for threads in (2, 1):  # OpenVINO counts the cores only once.
        with pinned(threads):
            calls = {
                "hlo2cpp": with_hlo2cpp(model, x, precision, threads),
                "ONNX Runtime": with_onnx_runtime(path, x, threads),
                "OpenVINO": with_openvino(path, x, precision, threads),
            }
            for contender, call in calls.items():
                result = np.asarray(call(), np.float32)
                error = np.linalg.norm(result - expected) / np.linalg.norm(expected)
                if not error < TOLERANCES[precision]:
                    raise SystemExit(f"error: {contender} is off by {error} on {name}")
            times[threads] = best_of(rounds, list(calls.values()), least_seconds_rested)
    return times


def speedup(seconds: list[float]) -> float:
    return min(seconds[1:]) / seconds[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="networks to time, without rewriting the table")
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    torch.set_num_threads(1)

    rows, results = [], []
    for name, precision in CASES:
        if options.only and name not in options.only:
            continue
        results.append(times := race(name, precision, options.rounds))
        rows.append([f"{name}, {precision}"])
        for seconds in (times[1], times[2]):
            rows[-1] += [" / ".join(f"{1e3 * s:.1f}" for s in seconds), f"{speedup(seconds):.2f}"]
        print(*rows[-1], sep="  ", flush=True)
    means = [statistics.geometric_mean(speedup(each[t]) for each in results) for t in (1, 2)]
    rows.append(["Geometric mean", "", f"{means[0]:.2f}", "", f"{means[1]:.2f}"])
    print(*rows[-1], sep="  ")
    if not options.only:
        head = [
            "Network",
            "1 thread, ms",
            "Speedup, 1 thread",
            "2 threads, ms",
            "Speedup, 2 threads",
        ]
        versions = f"ONNX Runtime {onnxruntime.__version__}", f"OpenVINO {openvino.__version__[:8]}"
        report.publish("networks", report.setting(*versions), report.table(head, rows))


if __name__ == "__main__":
    main()
