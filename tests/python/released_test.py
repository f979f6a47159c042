"""Uses each public name of the package. A release may add to this, but must pass it as it is."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import numpy as np
import pytest

ONES = np.ones(2, np.float32)


def shift(offset: Any, x: Any) -> Any:
    return x + offset


def test_export(tmp_path: Path) -> None:
    weights = tmp_path / "weights.safetensors"
    hlo2cpp.export(
        shift, ONES, ONES, path=tmp_path / "a.hlo", freeze="offset", weights_path=weights
    )
    assert weights.exists()
    assert {"args/x", "results/result"} <= set(np.load(tmp_path / "a.npz"))


def test_compile(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("HLO2CPP_CACHE_DIR", str(tmp_path))
    assert hlo2cpp.compile(shift, ONES, ONES, freeze=0, threads=1)(ONES).tolist() == [2, 2]
    assert any(tmp_path.iterdir())
    monkeypatch.setenv("HLO2CPP_EXECUTABLE", os.devnull)
    with pytest.raises(hlo2cpp.CompileError):
        hlo2cpp.compile(shift, ONES, ONES)


@pytest.mark.parametrize("flag", ["-o", "--output"])
def test_convert(flag: str) -> None:
    text = jax.jit(shift).lower(ONES, ONES).as_text()
    command = [sys.executable, "-m", "hlo2cpp", "convert", "-", flag, "-"]
    assert subprocess.check_output(command, input=text, text=True).startswith("HloModule")
