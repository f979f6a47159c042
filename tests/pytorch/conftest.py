"""Each test runs in an empty folder, and keeps its builds out of the user's cache."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import hlo2cpp
import numpy as np
import pytest
import torch


class Exported(NamedTuple):
    args: dict
    results: dict
    aliases: dict  # The name of a result, for that of each argument that has one.
    text: str


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HLO2CPP_CACHE_DIR", str(tmp_path.parent / "cache"))
    torch.manual_seed(0)


@pytest.fixture
def export():
    """Exports to m.hlo, which checks the translation, and costs no C++ build."""

    def export(*args, **kwargs):
        hlo2cpp.export(*args, path="m.hlo", **kwargs)
        text, groups = Path("m.hlo").read_text(), {"args": {}, "results": {}}
        for key, array in np.load("m.npz").items():
            group, name = key.split("/")
            groups[group][name] = array
        args, results = map(list, groups.values())
        pairs = re.findall(r"\{(\d*)\}: \((\d+),", text.partition("\n")[0])
        aliases = {args[int(argument)]: results[int(result or 0)] for result, argument in pairs}
        return Exported(*groups.values(), aliases, text)

    return export


@pytest.fixture
def program():
    def run(*words):
        command = [os.environ.get("HLO2CPP_EXECUTABLE", "hlo2cpp"), *words]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run
