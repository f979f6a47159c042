"""Each pair of features builds without warnings and gives NumPy's values, or is refused by name.

Building is the cost, so a few libraries have many features at once. A library's modules, flags and
expected values all follow from its row of the table.
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from tests.features import model
from tests.python.ranks_test import MPIRUN

FORMS = ("text.hlo", "pretty.mlir", "generic.mlir", "artifact.mlirbc", "exported.jax")
FLAGS = {
    "state": "--state total --initial initial.npz",
    "sizes": f"--bound n={model.ROWS}",
    "fast math": "--fast-math",
    "sparse": "--sparse jacobian",
    "bound weights": "--bind bound*",  # Both kinds have matrices of int8, int4 and bf16.
    "fixed weights": "--weights fixed.npz",
    "freestanding": "--freestanding",
}
FEATURES = {*FORMS, *FLAGS, "functions", "threads", "ranks"}

WORKING = {
    "hosted": FEATURES - {"ranks", "freestanding"},
    "freestanding": FEATURES - {"ranks"},
    "ranks": FEATURES - {"sizes", "freestanding", *FORMS[1:]},
    # In case the features that all the others have hide a fault.
    "alone": {"exported.jax", "state", "sizes", "sparse", "threads"},
}
REFUSED = {
    ("ranks", "sizes"): ("split/text.hlo whole/exported.jax --bound n=9", "cannot have sizes"),
    ("ranks", "freestanding"): ("split/text.hlo --freestanding", "needs MPI"),
    **{("ranks", form): (f"split/{form}", "splits arrays between devices") for form in FORMS[1:]},
}
# These pairs work in one library, but not on one array.
CLASHES = {
    "--bound n=9 --state x": "cannot be state, since its shape depends on a size",
    "--bound n=9 --bind x": "cannot be bound, since its shape depends on a size",
    "--bound n=9 --sparse y": "cannot be sparse, since its shape depends on a size",
    "--size n=9 --state total --sparse total": "cannot be sparse: it is the next value of a state",
    "--size n=9 --state total --bind total": "cannot be both state",
}
# With run-time sizes, these are the rows of each call in turn. A few rows have their own routines.
ROWS = (37, 2, model.ROWS, 1, 17)


@pytest.fixture(scope="module")
def modules(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("modules")
    subprocess.run([sys.executable, "-m", "tests.features.export", folder], check=True)
    return folder


def hlo2cpp(folder: Path, words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
    # By default each rank would be bound to one core, and so start no thread.
    environment = {"MPIRUN": f"{MPIRUN} --bind-to none", **os.environ}
    for variable, default in ("CXX", "c++"), ("MPICXX", "mpicxx"):
        environment[variable] = f"{os.environ.get(variable, default)} -Wall -Wextra -Werror"
    command = [os.environ["HLO2CPP_EXECUTABLE"], *words.split()]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def save(path: Path, arrays: dict[str, Any]) -> None:
    flat: dict[str, Any] = {}
    for name, value in arrays.items():
        parts = value if isinstance(value, dict) else {"": value}
        flat |= {f"{name}/{part}".rstrip("/"): array for part, array in parts.items()}
    np.savez(path, **flat)


class Library:
    """It has a function for each of its forms, and calls each once, in order."""

    def __init__(self, features: set[str], modules: Path, folder: Path) -> None:
        self.features, self.folder = features, folder
        self.ranks = 2 if "ranks" in features else 1
        forms = [form for form in FORMS if form in features]
        if "functions" in features and len(forms) == 1:
            forms *= 2
        assert (len(forms) > 1) == ("functions" in features)
        files = [f"f{i}{Path(form).suffix}" for i, form in enumerate(forms)]
        for form, file in zip(forms, files, strict=True):
            shutil.copy(modules / ("split" if self.ranks > 1 else "whole") / form, folder / file)
        flags = [FLAGS[name] for name in FLAGS if name in features]
        if not features & {"ranks", "sizes"}:
            flags.append(f"--size n={model.ROWS}")
        self.words = " ".join(files + flags)
        self.calls = [
            model.arguments(ROWS[i] if "sizes" in features else model.ROWS, i)
            for i in range(len(forms))
        ]
        save(folder / "fixed.npz", {"fixed": self.calls[0]["fixed"]})
        save(folder / "initial.npz", {"total": self.calls[0]["total"]})

    def reports(self) -> list[Any]:
        report = json.loads(hlo2cpp(self.folder, f"inspect {self.words} --json").stdout)
        return list(report["functions"].values()) if "functions" in self.features else [report]

    def run(self) -> list[dict[str, Any]]:
        """The results of each rank."""
        words = f"run {self.words} -o out.npz --threads {2 if 'threads' in self.features else 1}"
        for i, call in enumerate(self.calls):
            words += f" --inputs in{i}.npz"
            for rank, x in enumerate(np.split(call["x"], self.ranks)):
                save(self._file(f"in{i}", rank), call | {"x": x})
        hlo2cpp(self.folder, words)
        return [dict(np.load(self._file("out", rank))) for rank in range(self.ranks)]

    def expected(self, rank: int) -> dict[str, Any]:
        expected: dict[str, Any] = {}
        kept: dict[str, Any] = {}
        for i, call in enumerate(self.calls):
            results = model.results(**call | kept)
            results["y"] = np.split(results["y"], self.ranks)[rank]
            if "state" in self.features:
                kept = {"total": results["total"]}
            prefix = f"f{i}/" if "functions" in self.features else ""
            expected |= {prefix + name: value for name, value in results.items()}
        return expected

    def _file(self, stem: str, rank: int) -> Path:
        return self.folder / (f"{stem}.{rank}.npz" if self.ranks > 1 else f"{stem}.npz")


def with_zeros(results: dict[str, Any], name: str) -> Any:
    matrix = np.zeros(results[f"{name}/shape"])
    columns = np.repeat(np.arange(matrix.shape[1]), np.diff(results[f"{name}/indptr"]))
    matrix[results[f"{name}/indices"], columns] = results[name]
    return matrix


def test_each_pair_is_in_one_of_the_tables() -> None:
    working, refused = (
        {pair for row in rows for pair in itertools.combinations(sorted(row), 2)}
        for rows in (WORKING.values(), REFUSED)
    )
    assert working ^ refused == set(itertools.combinations(sorted(FEATURES), 2))


@pytest.mark.parametrize("features", WORKING.values(), ids=list(WORKING))
def test_features_work_together(features: set[str], modules: Path, tmp_path: Path) -> None:
    if "ranks" in features and not shutil.which("mpirun"):
        pytest.skip("needs MPI")
    library = Library(features, modules, tmp_path)
    for report in library.reports():
        assert report["parallel"] or "freestanding" in features
        if {"bound weights", "fixed weights"} <= features:  # Neither kind becomes three of floats.
            assert report["arena_bytes"] < 3 * model.DEPTH * model.WIDTH * 4

    for rank, results in enumerate(library.run()):
        for name, expected in library.expected(rank).items():
            got = results[name]
            if "sparse" in features and name.endswith("jacobian"):
                assert "fast math" not in features or len(got) == np.count_nonzero(expected)
                got = with_zeros(results, name)
            np.testing.assert_allclose(got, expected, atol=1e-5, err_msg=f"{name} of rank {rank}")


@pytest.mark.parametrize(("words", "cause"), REFUSED.values(), ids=map(" and ".join, REFUSED))
def test_the_other_pairs_are_refused(words: str, cause: str, modules: Path) -> None:
    assert cause in hlo2cpp(modules, f"{words} -o refused.cc", status=1).stderr


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("flags", "cause"), CLASHES.items(), ids=list(CLASHES))
def test_one_array_cannot_be_both(flags: str, cause: str, form: str, modules: Path) -> None:
    assert cause in hlo2cpp(modules, f"whole/{form} {flags} -o refused.cc", status=1).stderr
