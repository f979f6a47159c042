"""Times programs from other projects beside their own frameworks."""

import argparse
import operator
import subprocess
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

import hlo2cpp
import jax
import numpy as np

from benchmarks import modules, report
from benchmarks.harness import (
    Call,
    Program,
    best_of,
    build_folder,
    in_new_process,
    least_seconds_rested,
)
from tests.real_programs import programs

ROUNDS = 5
PROMPT, NEW_TOKENS = "Once upon a time, there was a", 16

RIVALS = {"JAX": "jax", "PyTorch": "torch", "ONNX Runtime": "onnxruntime"}  # And their packages.

# Each call does a round's work, and returns the seconds that one unit of it took.
Contenders = dict[str, Callable[[], float]]


def timing(call: Call) -> Callable[[], float]:
    return partial(least_seconds_rested, call)


def beside_jax(function: Callable[..., Any], args: tuple[Any, ...], threads: int) -> Contenders:
    ours, theirs = modules.beside_xla(Program(function.__name__, function, list(args)), threads)
    return {"hlo2cpp": timing(ours), "JAX": timing(theirs)}


def diffrax(threads: int) -> Contenders:
    jax.config.update("jax_enable_x64", True)
    return beside_jax(*programs.three_bodies(), threads)


def mjx(threads: int) -> Contenders:
    return beside_jax(*programs.humanoid(), threads)


def resnet(threads: int) -> Contenders:
    import torch

    torch.set_num_threads(threads)
    model, (image,) = programs.resnet()
    compiled = hlo2cpp.compile(model, image, threads=threads)
    return {
        "hlo2cpp": timing(partial(compiled, image.numpy())),
        "PyTorch": timing(partial(torch.inference_mode()(model), image)),
    }


def onnx_decoder(model: Any, threads: int) -> Callable[[int, int], int]:
    """Exports a model of `transformers`. The function takes a token and its position."""
    import onnxruntime
    import torch
    import transformers

    class Step(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, token: Any, position: Any, *past: Any) -> tuple[Any, ...]:
            cache = transformers.DynamicCache(list(zip(past[::2], past[1::2], strict=True)))
            unmasked = torch.zeros(1, 1, 1, 1)
            result = self.model(token, position_ids=position, attention_mask=unmasked, cache=cache)
            return result.logits, *(x for each in cache.layers for x in (each.keys, each.values))

    config, path = model.config, build_folder("real_programs") / "gpt2.onnx"
    names = [f"past_{i}" for i in range(2 * config.n_layer)]
    row = torch.zeros(1, config.n_head, 1, config.n_embd // config.n_head)
    torch.onnx.export(
        Step().eval(),
        (torch.tensor([[0]]), torch.tensor([[1]]), *(row.clone() for _ in names)),
        path,
        input_names=["token", "position", *names],
        dynamic_axes={name: {2: "length"} for name in names},
        dynamo=False,
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(path, options)
    past: list[np.ndarray] = []

    def step(token: int, position: int) -> int:
        known = past if position else [row.numpy()[:, :, :0]] * len(names)
        inputs = {"token": [[token]], "position": [[position]]}
        logits, *past[:] = session.run(None, inputs | dict(zip(names, known, strict=True)))
        return int(logits.argmax())

    return step


def gpt2(threads: int) -> Contenders:
    import torch
    import transformers

    from examples.gpt2 import export

    subprocess.run([report.ROOT / "tools/python.sh", "gpt2", PROMPT], check=True)  # Builds it.
    torch.set_num_threads(threads)
    in_cpp = partial(
        programs.generate_in_cpp, report.ROOT / "build/gpt2", PROMPT, NEW_TOKENS, threads
    )
    tokens = in_cpp().tokens
    weights, cache = jax.device_put(export.download())
    model = transformers.AutoModelForCausalLM.from_pretrained(export.MODEL)
    onnx_step = onnx_decoder(model, threads)
    past, decode = None, jax.jit(export.decode, donate_argnames="cache")

    def jax_step(position: int) -> int:
        nonlocal cache
        result = decode(weights, tokens[position], position, cache)
        cache = result["cache"]
        return int(np.asarray(result["logits"]).argmax())

    @torch.inference_mode()
    def torch_step(position: int) -> int:
        nonlocal past
        result = model(torch.tensor([[tokens[position]]]), cache=past if position else None)
        past = result.cache
        return int(result.logits.numpy().argmax())

    def seconds_per_token(step: Callable[[int], int]) -> float:
        first = len(tokens) - NEW_TOKENS - 1
        for position in range(first):
            step(position)
        start = time.perf_counter()
        chosen = [step(first + i) for i in range(NEW_TOKENS)]
        assert chosen == tokens[-NEW_TOKENS:]
        return (time.perf_counter() - start) / NEW_TOKENS

    return {
        "hlo2cpp": lambda: 1 / in_cpp().tokens_per_second,
        "JAX": partial(seconds_per_token, jax_step),
        "PyTorch": partial(seconds_per_token, torch_step),
        "ONNX Runtime": partial(seconds_per_token, lambda i: onnx_step(tokens[i], i)),
    }


CASES = [
    ("DistilGPT2, a token", gpt2, 1),
    ("DistilGPT2, a token", gpt2, 2),
    ("ResNet-18, one image", resnet, 1),
    ("MuJoCo MJX, a step of the humanoid with contacts", mjx, 1),
    ("Diffrax, adaptive Tsit5 on three bodies in f64", diffrax, 1),
]


def race(program: Callable[[int], Contenders], threads: int) -> dict[str, float]:
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    contenders = program(threads)
    best = best_of(ROUNDS, list(contenders.values()), operator.call)
    return dict(zip(contenders, best, strict=True))


def row(title: str, program: Callable[[int], Contenders], threads: int) -> list[str]:
    seconds = in_new_process(threads, race, program, threads)
    ours = seconds.pop("hlo2cpp")
    cells = {name: f"{report.duration(each)} ({each / ours:.1f})" for name, each in seconds.items()}
    return [title, str(threads), report.duration(ours), *(cells.get(name, "") for name in RIVALS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = sorted({program.__name__ for _, program, _ in CASES})
    parser.add_argument("only", nargs="?", choices=names, help="only print this program's rows")
    only = parser.parse_args().only

    rows = [row(*case) for case in CASES if only in (None, case[1].__name__)]
    table = report.table(["Program", "Threads", "hlo2cpp", *RIVALS], rows)
    if only:
        print(table)
    else:
        versions = (f"{name} {version(package)}" for name, package in RIVALS.items())
        report.publish("real_programs", report.setting(*versions), table)


if __name__ == "__main__":
    main()
