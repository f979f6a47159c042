"""Times one build with `--bound` beside a build for each size alone, on one core."""

import argparse
import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np

from benchmarks import report
from benchmarks.compiled import built, call_on, empty_result
from benchmarks.harness import Program, aligned, best_of, build_folder, pinned

ROUNDS = 7


def weights(*shape: int) -> np.ndarray:
    values = np.random.default_rng(shape).normal(size=shape) / math.sqrt(math.prod(shape[:-1]))
    return values.astype(np.float32)


def perceptron(x: jax.Array) -> jax.Array:
    hidden = jnp.tanh(jnp.tanh(x @ weights(48, 192)) @ weights(192, 160))
    return jax.nn.log_softmax(hidden @ weights(160, 12))


def transformer_layer(x: jax.Array) -> jax.Array:
    heads = (jax.nn.standardize(x) @ weights(192, 576)).reshape(-1, 3, 6, 32)
    q, k, v = heads[:, 0], heads[:, 1], heads[:, 2]
    x += jax.nn.dot_product_attention(q, k, v, is_causal=True).reshape(x.shape) @ weights(192, 192)
    return x + jax.nn.gelu(jax.nn.standardize(x) @ weights(192, 768)) @ weights(768, 192)


def convolutions(image: jax.Array) -> jax.Array:
    for stride, kernel in ((1, weights(3, 3, 3, 24)), (2, weights(3, 3, 24, 32))):
        layouts = "NHWC", "HWIO", "NHWC"
        image = jax.lax.conv_general_dilated(
            image, kernel, (stride, stride), "SAME", dimension_numbers=layouts
        )
        image = jax.nn.relu(image)
    return image.mean((1, 2))


def resonator(samples: jax.Array) -> jax.Array:
    def step(state: jax.Array, sample: jax.Array) -> tuple[jax.Array, jax.Array]:
        state = jnp.tanh(weights(8, 8) @ state + sample)
        return state, state.sum()

    return jax.lax.scan(step, jnp.zeros(8), samples)[1]


def waveshaper(samples: jax.Array) -> jax.Array:
    return jnp.tanh(3 * samples) / jnp.abs(samples).max()


def diffusion(grid: jax.Array) -> jax.Array:
    padded = jnp.pad(grid, 1)
    around = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    return grid + 0.2 * (around - 4 * grid)


def gravity(points: jax.Array) -> jax.Array:
    offsets = points[None] - points[:, None]
    return (offsets * jax.lax.rsqrt((offsets**2).sum(-1, keepdims=True) + 0.1) ** 3).sum(1)


def regression(points: jax.Array) -> jax.Array:
    kernel = jnp.exp(-((points[None] - points[:, None]) ** 2).sum(-1)) + jnp.eye(points.shape[0])
    return jax.scipy.linalg.cho_solve((jnp.linalg.cholesky(kernel), True), points[:, 0])


@dataclass(frozen=True)
class Bounded:
    title: str
    function: Callable[[jax.Array], jax.Array]
    shape: str  # Of its argument, in `n`.
    bound: int

    @property
    def sizes(self) -> list[int]:
        """A tenth and a third of the bound, both made odd, and the bound."""
        return [self.bound // 10 | 1, self.bound // 3 | 1, self.bound]

    def at(self, size: int) -> Program:
        shape = [size if each == "n" else int(each) for each in self.shape.split(",")]
        argument = aligned(shape)
        argument[...] = np.random.default_rng(size).normal(size=shape)
        return Program(self.title, self.function, [argument])


PROGRAMS = [
    Bounded("Perceptron, by batch", perceptron, "n,48", 1024),
    Bounded("Causal transformer layer, by tokens", transformer_layer, "n,192", 512),
    Bounded("Two convolutions, by side", convolutions, "1,n,n,3", 256),
    Bounded("Recurrent filter, by samples", resonator, "n", 2048),
    Bounded("Normalised waveshaper, by samples", waveshaper, "n", 4096),
    Bounded("Five-point stencil, by side", diffusion, "n,n", 512),
    Bounded("Gravity, by bodies", gravity, "n,3", 1024),
    Bounded("Gaussian process, by points", regression, "n,2", 256),
]


def measure(program: Bounded) -> list[list[float]]:
    """At each size, the seconds of the bounded build and of that size's own."""
    argument = jax.ShapeDtypeStruct(jax.export.symbolic_shape(program.shape), np.float32)
    module = build_folder("bounded") / f"{program.function.__name__}.mlir"
    module.write_text(jax.export.export(jax.jit(program.function))(argument).mlir_module())
    flags = [f"--bound=n={program.bound}", *(f"--size=n={size}" for size in program.sizes)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        bounded, *fixed = pool.map(lambda flag: built(module, flag), flags)

    times = []
    for size, own in zip(program.sizes, fixed, strict=True):
        sized = program.at(size)
        calls = (
            call_on(bounded, sized.arguments, empty_result(sized), n=size),
            call_on(own, sized.arguments, empty_result(sized)),
        )
        np.testing.assert_allclose(calls[0](), calls[1](), rtol=1e-3, atol=1e-3)
        with pinned():
            times.append(best_of(ROUNDS, calls))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only print the programs whose titles have one")
    options = parser.parse_args()

    rows = []
    for program in PROGRAMS:
        if options.words and not any(word in program.title for word in options.words):
            continue
        times = measure(program)
        cells = [f"{ours * 1e6:,.1f} ({ours / fixed:.2f})" for ours, fixed in times]
        rows.append([program.title, f"{program.bound:,}", *cells])
        print(*rows[-1], sep=" | ", flush=True)
    table = report.table(["Program", "Bound", "A tenth", "A third", "The bound"], rows)
    if not options.words:
        report.publish("bounded", report.setting(), table)


if __name__ == "__main__":
    main()
