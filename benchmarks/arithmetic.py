"""Times programs with and without --fast-math, on one core: what rounding as written costs."""

import argparse

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from benchmarks import report, small_programs
from benchmarks.compiled import generated
from benchmarks.harness import Program, best_of, pinned

ROUNDS = 20


def scaled_pixels(x: Array) -> Array:
    return (x / 255 - 0.45) / 0.225


def polynomial(x: Array) -> Array:
    total = x
    for power in range(2, 18):
        total = total * x + 1 / power
    return total


def softmax(x: Array) -> Array:
    return jax.nn.softmax(x)


def layer_norm(x: Array) -> Array:
    return jax.nn.standardize(x) * x[0] + x[1]


def gelu(x: Array) -> Array:
    return jax.nn.gelu(x)


def escape_counts(x: Array) -> Array:
    c = jax.lax.complex(x, x[::-1])
    z, counts = c, jnp.zeros_like(x)
    for _ in range(20):
        z = z * z + c
        counts += abs(z) < 2
    return counts


def programs() -> list[Program]:
    rows = [np.random.default_rng(0).uniform(-1, 1, (64, 512)).astype(np.float32)]
    return [
        *small_programs.programs()[1:],
        Program("Two divisions by constants", scaled_pixels, rows),
        Program("A polynomial of degree 17", polynomial, rows),
        Program("Softmax", softmax, rows),
        Program("Layer norm", layer_norm, rows),
        Program("GELU", gelu, rows),
        Program("Mandelbrot, 20 steps", escape_counts, rows),
    ]


def row(program: Program) -> list[str]:
    calls = generated(program), generated(program, "--fast-math")
    # A few points of a chaotic program may go another way.
    if np.isclose(calls[0](), calls[1](), rtol=1e-3, atol=1e-3).mean() < 0.99:
        raise SystemExit(f"error: the two modes disagree on {program.label}")
    exact, fast = best_of(ROUNDS, calls)
    return [program.label, f"{exact * 1e6:.1f}", f"{fast * 1e6:.1f}", f"{exact / fast:.2f}"]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with pinned():
        rows = [row(program) for program in programs()]
    head = ["Program", "Default, µs", "`--fast-math`, µs", "Ratio"]
    report.publish("arithmetic", report.setting(), report.table(head, rows))


if __name__ == "__main__":
    main()
