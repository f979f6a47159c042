"""The arrays that the tables pass. Their sizes are odd, so that vector loops have tails."""

import jax
import numpy as np
from numpy import inf, nan

_random = np.random.default_rng(0)


def f32(values):
    return np.asarray(values, np.float32)


def s32(values):
    return np.asarray(values, np.int32)


def normal(*shape):
    return f32(_random.standard_normal(shape))


def uniform(low, high, *shape):
    return f32(_random.uniform(low, high, shape))


# Ties, halves, negatives and both zeros, within each array and between the two.
X = f32(
    [
        [1.5, -2, 0, 1.5, 0.3, -0.5, 4],
        [-0.0, 2.5, -2, -2, 1, 0.7, -3.2],
        [3, 3, -1, 0, 0.5, 6.1, -1],
    ]
)
Y = f32(
    [[1.5, 3, 0, -0.7, 2, -0.5, 0], [0, -1, 2, -2, 0.4, 5, -0.0], [-3, 2, 0.25, 1, 0.5, -1.3, 7]]
)
ROW, OTHER_ROW = X[0], Y[1]
GAPS = f32(
    [[1.5, nan, 0, 1.5, -3, nan, 4], [nan, 2.5, -2, -2, 1, 0.7, -0.0], [3, 3, -1, 0, 0.5, 6, -1]]
)
EDGES = f32(
    [
        -inf,
        -200,
        -7.3,
        -2.5,
        -1,
        -0.5,
        -1e-3,
        -0.0,
        0,
        1e-20,
        0.3,
        0.5,
        1,
        1.5,
        2,
        9.7,
        200,
        inf,
        nan,
    ]
)
OTHER_EDGES = f32(
    [-inf, 3, -2, 0.5, inf, -0.5, 0, 0, -0.0, 1, nan, -inf, nan, 2, -1, 0.1, -3, inf, 0]
)
UNSORTED = f32([2, nan, 0, -inf, -0.0, 2, -nan, -1.5, inf, 0, -1.5] * 5)
SORTED = f32([-2, -0.5, 0, 0, 1.5, 1.5, 3, nan, nan])
KNOTS = f32([-2, -0.5, 0, 0.7, 1.5, 2, 3])
SCALAR = f32(0.75)

POSITIVE, OTHER_POSITIVE = uniform(0.3, 5, 3, 7), uniform(0.3, 5, 3, 7)
FRACTIONS = uniform(0.03, 0.97, 3, 7)
PROBABILITIES = f32([0, 1e-6, 0.1, 0.5, 0.75, 0.999, 1])
SIMPLEX = f32([0.2, 0.5, 0.3])
COMPLEX = (X + 1j * Y).astype(np.complex64)

INTS = s32([[3, -7, 0, 3, 12, -1, 5], [0, 2, -7, 100, 1, 1, -4], [6, 6, -2, 0, 9, 31, 2]])
DIVISORS = s32([[2, 2, 5, -3, 8, -1, 5], [-4, 7, -2, 9, 1, 3, 3], [4, -6, 3, 1, -2, 10, 1]])
COUNTS = s32([[0, 1, 2, 3, 1, 0, 5], [4, 4, 0, 2, 6, 1, 1], [3, 0, 2, 2, 5, 1, 6]])
SHIFTS = s32([0, 1, 4, 31, 32, 33, 7])
INDICES = s32([2, 0, 2, 1, 0])
ONE = s32(1)
BYTES = np.uint8([0, 1, 127, 128, 255, 90, 7])
WORDS = np.uint32([0, 1, 2**31, 2**32 - 1, 0xDEADBEEF, 65536, 7])
MASK, OTHER_MASK = X > 0, Y > 0

CUBE = normal(3, 5, 7)
SQUARE, TALL, WIDE, VECTOR = normal(5, 5), normal(7, 5), normal(5, 7), normal(5)
DOMINANT = SQUARE + f32(5 * np.eye(5))  # Well conditioned, with eigenvalues to the right of zero.
SYMMETRIC = SQUARE + SQUARE.T
DEFINITE = SQUARE @ SQUARE.T + f32(3 * np.eye(5))
LOWER = np.linalg.cholesky(DEFINITE)
RANK_TWO = f32(INTS[:2].T @ DIVISORS[:2, :5])
SIGNAL = normal(45)
IMAGES, FILTERS = normal(2, 3, 7, 9), normal(5, 3, 3, 2)

KEY = jax.random.key(7)
