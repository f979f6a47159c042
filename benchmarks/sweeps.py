"""Families of programs that differ in one size: powers of two, the primes below, and one more."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from benchmarks.harness import Program, aligned

ELEMENTS = 1 << 17  # Of the arrays whose total size stays the same.


@dataclass(frozen=True)
class Sweep:
    title: str
    sizes: tuple[int, ...]
    function: Callable[[int], Callable[..., Array]]
    shapes: Callable[[int], list[tuple[int, ...]]]
    unit: str
    units: Callable[[int], float]
    is_along_vectors: bool = False

    def program(self, size: int) -> Program:
        def function(*arguments: Array) -> Array:
            return self.function(size)(*arguments)

        function.__name__ = f"sweep{SWEEPS.index(self)}_{size}"
        arguments = [uniform(shape, seed) for seed, shape in enumerate(self.shapes(size))]
        return Program(f"{self.title} at {size}", function, arguments)


# Sizes share an operand that they have in common, since where it lies changes how it fits a cache.
@functools.cache
def uniform(shape: tuple[int, ...], seed: int) -> np.ndarray:
    array = aligned(shape)
    array[...] = np.random.default_rng(seed).uniform(-1, 1, shape)
    return array


def around(*powers: int) -> tuple[int, ...]:
    def prime_below(limit: int) -> int:
        return next(n for n in range(limit - 1, 1, -1) if all(n % k for k in range(2, n)))

    return tuple(size for power in powers for size in (prime_below(power), power, power + 1))


def attention(q: Array, k: Array, v: Array) -> Array:
    return jax.nn.softmax(q @ k.T / 8) @ v


def convolution(x: Array, w: Array) -> Array:
    layout = ("NHWC", "HWIO", "NHWC")
    return jax.nn.relu(jax.lax.conv_general_dilated(x, w, (1, 1), "SAME", None, None, layout))


def iteration(trips: int) -> Callable[[Array], Array]:
    return lambda x: jax.lax.fori_loop(0, trips, lambda _, y: 3.9 * y * (1 - y), abs(x))


SWEEPS = [
    Sweep(
        "Attention, by tokens",
        around(128, 256, 512, 1024, 2048, 4096),
        lambda _: attention,
        lambda n: [(n, 64)] * 3,
        "score",
        lambda n: n * n,
        is_along_vectors=True,
    ),
    Sweep(
        "Attention, by size of head",
        around(32, 64, 128, 256),
        lambda _: attention,
        lambda n: [(512, n)] * 3,
        "multiply-add",
        lambda n: 2 * 512 * 512 * n,
        is_along_vectors=True,
    ),
    Sweep(
        "Square product",
        around(64, 128, 256, 512, 1024),
        lambda _: jnp.matmul,
        lambda n: [(n, n)] * 2,
        "multiply-add",
        lambda n: n**3,
        is_along_vectors=True,
    ),
    Sweep(
        "Product, by its few rows",
        around(8, 16, 32, 64),
        lambda _: jnp.matmul,
        lambda n: [(n, 384), (384, 384)],
        "multiply-add",
        lambda n: n * 384 * 384,
    ),
    Sweep(
        "Vector times 1000 rows, by width",
        around(16, 32, 64, 128),
        lambda _: lambda r, x: jnp.tanh(r @ x),
        lambda n: [(1000,), (1000, n)],
        "multiply-add",
        lambda n: 1000 * n,
        is_along_vectors=True,
    ),
    Sweep(
        "3 by 3 convolution, by side",
        around(8, 16, 32, 64),
        lambda _: convolution,
        lambda n: [(1, n, n, 64), (3, 3, 64, 64)],
        "multiply-add",
        lambda n: (3 * n - 2) ** 2 * 64 * 64,
    ),
    Sweep(
        "3 by 3 convolution, by channels",
        around(16, 32, 64, 128),
        lambda _: convolution,
        lambda n: [(1, 28, 28, n), (3, 3, n, n)],
        "multiply-add",
        lambda n: 82 * 82 * n * n,
        is_along_vectors=True,
    ),
    Sweep(
        "Softmax, by length of row",
        around(16, 32, 64, 256, 1024, 4096),
        lambda _: jax.nn.softmax,
        lambda n: [(ELEMENTS // n, n)],
        "element",
        lambda n: ELEMENTS // n * n,
        is_along_vectors=True,
    ),
    Sweep(
        "Elementwise loop, by trips",
        around(8, 16, 32, 64, 256),
        iteration,
        lambda _: [(ELEMENTS,)],
        "trip of an element",
        lambda n: n * ELEMENTS,
    ),
]
