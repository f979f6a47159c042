"""Sharded functions, from JAX to MPI ranks."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest

# Open MPI, with more ranks than cores, and with all traffic on this machine.
MPIRUN = (
    "mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader "
    "--mca oob_tcp_if_include lo"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("ranks")
    script = Path(__file__).with_name("sharded_functions.py")
    subprocess.run([sys.executable, script, folder], check=True)
    return folder


def report(command: str, module: Path) -> Any:
    words = [os.environ["HLO2CPP_EXECUTABLE"], command, str(module), "--json"]
    run = subprocess.run(
        words, env={"MPIRUN": MPIRUN, **os.environ}, capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return json.loads(run.stdout)


@pytest.mark.skipif(not shutil.which("mpirun"), reason="needs MPI")
def test_every_rank_gets_what_xla_gave_its_device(folder: Path) -> None:
    verdict = report("verify", folder / "train.hlo")
    assert (verdict["ok"], verdict["reference"], verdict["ranks"]) == (True, "file", 4)


def test_a_rank_is_a_position_in_the_mesh(folder: Path) -> None:
    x = np.load(folder / "x.npy")
    np.testing.assert_array_equal(np.load(folder / "train.1.npz")["args/x"], x[7:, :6])
    np.testing.assert_array_equal(np.load(folder / "train.2.npz")["args/x"], x[:7, 6:])


def test_names_donations_and_state_outlast_partitioning(folder: Path) -> None:
    train, count = report("inspect", folder / "train.hlo"), report("inspect", folder / "count.hlo")
    assert [argument["name"] for argument in train["args"]] == ["w", "x", "unused"]
    assert (train["results"][-1]["name"], train["results"][-1]["alias"]) == ("w", 0)
    assert [state["name"] for state in count["state"]] == ["total"]
    assert count["traffic"] == {"ranks": 4, "messages": 0, "bytes": 0, "transfers": []}
