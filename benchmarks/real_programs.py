"""Times a program from another project beside its own framework. See docs/performance.md."""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import numpy as np

from tests.real_programs import programs

ROUNDS = 5
ROUND_SECONDS = 0.15
PROMPT, NEW_TOKENS = "Once upon a time, there was a", 16

# Each call does a round's work, and returns the seconds that one unit of it took.
Contenders = dict[str, Callable[[], float]]


def median_call(function: Callable[..., Any], *args: Any) -> float:
    times: list[float] = []
    deadline = time.perf_counter() + ROUND_SECONDS
    while (start := time.perf_counter()) < deadline or len(times) < 3:
        function(*args)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def beside_jax(function: Callable[..., Any], args: tuple[Any, ...], threads: int) -> Contenders:
    compiled = hlo2cpp.compile(function, *args, threads=threads)
    jitted, on_device = jax.jit(function), jax.device_put(args)
    return {
        "hlo2cpp": partial(median_call, compiled, *args),
        "JAX": partial(median_call, lambda: jax.block_until_ready(jitted(*on_device))),
    }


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
        "hlo2cpp": partial(median_call, compiled, image.numpy()),
        "PyTorch": partial(median_call, torch.inference_mode()(model), image),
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

    config, path = model.config, "build/gpt2/gpt2.onnx"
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

    torch.set_num_threads(threads)
    in_cpp = partial(programs.generate_in_cpp, Path("build/gpt2"), PROMPT, NEW_TOKENS, threads)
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
        "ONNX": partial(seconds_per_token, lambda i: onnx_step(tokens[i], i)),
    }


def main() -> None:
    known = {program.__name__: program for program in (diffrax, gpt2, mjx, resnet)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", choices=known)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args()
    # XLA starts a thread for each core that it may use.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.threads])
    jax.config.update("jax_cpu_enable_async_dispatch", False)

    contenders = known[options.program](options.threads)
    rounds = [[measure() for measure in contenders.values()] for _ in range(options.rounds)]
    best = np.min(rounds, axis=0)
    for name, seconds in zip(contenders, best, strict=True):
        print(f"{name:8} {seconds * 1e3:9.3f} ms  {seconds / best[0]:5.2f} times hlo2cpp's")


if __name__ == "__main__":
    main()
