"""Makes SciPy's sparse arrays of the nonzeros that a library returns."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from hlo2cpp._program import Arrays, Run


class Pattern(NamedTuple):
    shape: tuple[int, int]
    row_indices: np.ndarray
    column_starts: np.ndarray


def returning_matrices(run: Run, patterns: Mapping[int, Pattern]) -> Run:
    from scipy.sparse import csc_array

    def run_sparse(values: list[Any]) -> Arrays:
        results = list(run(values))
        for position, (shape, rows, starts) in patterns.items():
            # Each has its own indices, since methods such as `eliminate_zeros` change them.
            results[position] = csc_array((results[position], rows.copy(), starts.copy()), shape)
        return results

    return run_sparse


def returning_arrays(run: Run) -> Run:
    return lambda values: [x if isinstance(x, np.ndarray) else x.toarray() for x in run(values)]
