"""Times whole JAX programs beside XLA:CPU, on one thread and on two."""

import argparse
import statistics
from typing import Any

import hlo2cpp
import jax
import jax.numpy as jnp
import numpy as np

from benchmarks import bounded, report, sweeps
from benchmarks.harness import Call, Program, best_of, in_new_process, least_seconds_rested
from examples.linear_recurrence.export import linear_recurrence
from examples.llama_block import export as llama
from examples.mandelbrot.export import mandelbrot

ROUNDS = 7


def training_step(layers: list[jax.Array], x: jax.Array, y: jax.Array) -> list[jax.Array]:
    def loss(layers: list[jax.Array]) -> jax.Array:
        hidden = x
        for matrix in layers:
            hidden = jnp.tanh(hidden @ matrix / 16)
        return ((hidden - y) ** 2).sum()

    return [w - 0.1 * slope for w, slope in zip(layers, jax.grad(loss)(layers), strict=True)]


def spectrogram(frames: jax.Array) -> jax.Array:
    return jnp.log1p(abs(jnp.fft.rfft(frames * jnp.hanning(frames.shape[-1]))))


def nearest_distances(queries: jax.Array, points: jax.Array) -> jax.Array:
    distances = (queries**2).sum(1)[:, None] - 2 * queries @ points.T + (points**2).sum(1)
    return -jax.lax.top_k(-distances, 8)[0]


def programs() -> list[Program]:
    random = np.random.default_rng(0)

    def normal(*shape: int) -> np.ndarray:
        return random.standard_normal(shape, np.float32)

    gain, square, wide = (llama.WIDTH,), (llama.WIDTH, llama.WIDTH), (llama.WIDTH, llama.HIDDEN)
    layer = [normal(*shape) / 16 for shape in (gain, *[square] * 4, gain, wide, wide, wide[::-1])]
    return [
        Program("Mandelbrot, 960 by 720, 128 steps", mandelbrot, list(np.float32([-0.6, 0, 3.4]))),
        Program(
            "Parallel linear recurrence, 4096 by 64",
            linear_recurrence,
            [np.tanh(normal(4096, 64)), normal(4096, 64)],
        ),
        Program(
            "Small Llama 2 layer, 32 tokens",
            llama.llama_block,
            [normal(llama.TOKENS, llama.WIDTH), *layer],
        ),
        Program("Attention, 1024 tokens", sweeps.attention, [normal(1024, 64) for _ in "qkv"]),
        Program(
            "Training step, 3 layers of 256, 128 rows",
            training_step,
            [[normal(256, 256) for _ in range(3)], normal(128, 256), normal(128, 256)],
        ),
        Program(
            "3 by 3 convolution, 56 by 56 by 64",
            sweeps.convolution,
            [normal(1, 56, 56, 64), normal(3, 3, 64, 64)],
        ),
        Program("Softmax, 512 by 1000", jax.nn.softmax, [normal(512, 1000)]),
        Program("Spectrogram, 256 frames of 1024", spectrogram, [normal(256, 1024)]),
        Program(
            "8 nearest of 4096 points, for 128",
            nearest_distances,
            [normal(128, 32), normal(4096, 32)],
        ),
        Program("Five-point stencil, 1024 by 1024", bounded.diffusion, [normal(1024, 1024)]),
        Program("Gravity, 1024 bodies", bounded.gravity, [normal(1024, 3)]),
        Program("Gaussian process, 256 points", bounded.regression, [normal(256, 2)]),
    ]


def beside_xla(program: Program, threads: int) -> list[Call]:
    """Our call and XLA's, which must agree."""
    compiled = hlo2cpp.compile(program.function, *program.arguments, threads=threads)
    jitted, on_device = jax.jit(program.function), jax.device_put(program.arguments)
    calls = [
        lambda: compiled(*program.arguments),
        lambda: jax.block_until_ready(jitted(*on_device)),
    ]

    def share_that_agrees(ours: Any, theirs: Any) -> float:
        theirs = np.asarray(theirs, np.float64)
        return np.isclose(ours, theirs, rtol=1e-2, atol=1e-3 * abs(theirs).mean()).mean()

    # A few points of a chaotic program may go another way.
    if min(jax.tree.leaves(jax.tree.map(share_that_agrees, calls[0](), calls[1]()))) < 0.99:
        raise SystemExit(f"error: the two differ on {program.label}")
    return calls


def race(threads: int, words: list[str]) -> dict[str, list[float]]:
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    return {
        program.label: best_of(ROUNDS, beside_xla(program, threads), least_seconds_rested)
        for program in programs()
        if not words or any(word in program.label for word in words)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only print the programs whose titles have one")
    words = parser.parse_args().words

    one, two = (in_new_process(threads, race, threads, words) for threads in (1, 2))
    speedups = {name: [each[name][1] / each[name][0] for each in (one, two)] for name in one}
    rows = [
        [name, *map(report.duration, one[name]), *(f"{each:.2f}" for each in speedups[name])]
        for name in one
    ]
    means = map(statistics.geometric_mean, zip(*speedups.values(), strict=True))
    rows.append(["Geometric mean", "", "", *(f"{mean:.2f}" for mean in means)])
    head = ["Program", "hlo2cpp", "XLA:CPU", "Speedup, 1 thread", "Speedup, 2 threads"]
    if words:
        print(report.table(head, rows))
    else:
        report.publish(
            "modules", report.setting(f"JAX {jax.__version__}"), report.table(head, rows)
        )


if __name__ == "__main__":
    main()
