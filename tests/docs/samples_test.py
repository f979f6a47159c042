"""Every fenced sample of the documents works, or has a reason in setups.md for not being run."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.follow import Reader
from tests.docs.pages import PAGES, ROOT, SETUPS, Sample

PROGRAM = Path(os.environ["HLO2CPP_EXECUTABLE"]).resolve()


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    tools = tmp_path_factory.mktemp("tools")
    # Other suites test dispatch. One instruction set builds several times as soon.
    compiler = f'exec {shlex.quote(shutil.which("c++") or "")} -DHWY_COMPILE_ONLY_STATIC "$@"'
    (tools / "c++").write_text(f"#!/bin/sh\n{compiler}\n")
    (tools / "c++").chmod(0o700)
    folders = tools, PROGRAM.parent, Path(sys.executable).parent, os.environ["PATH"]
    return os.environ | {
        "ROOT": str(ROOT),
        "PATH": os.pathsep.join(map(str, folders)),
        "PYTHONPATH": f"{ROOT / 'python'}{os.pathsep}{ROOT}",
        "HLO2CPP_EXECUTABLE": str(PROGRAM),
        "HLO2CPP_CACHE_DIR": str(tools / "cache"),
    }


@pytest.mark.parametrize("page", PAGES)
def test_the_page_can_be_followed(page, environment, tmp_path):
    # In a process of its own, since some pages configure JAX.
    command = [sys.executable, "-m", "tests.docs.follow", page]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)


def test_each_setup_is_for_a_page():
    assert set(SETUPS) <= set(PAGES)


@pytest.mark.parametrize(
    "language, text",
    [("sh", "false\ntrue\n"), ("text", "unprinted\n"), ("c", "int x = y;\n"), ("cmake", "a()\n")],
)
def test_a_wrong_sample_or_one_that_nothing_runs_fails(language, text):
    with pytest.raises(AssertionError):
        Reader("page").follow(Sample(language, "", text))
