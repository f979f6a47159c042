"""Keeps the tests' builds out of the user's cache."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from hlo2cpp._executable import find_program


@pytest.fixture(autouse=True, scope="session")
def cache(pytestconfig: pytest.Config) -> Iterator[Path]:
    """It lasts as long as the program, so a module that two versions of JAX write is built once."""
    folder = pytestconfig.cache.mkdir("builds")
    if folder.stat().st_mtime < find_program().stat().st_mtime:
        shutil.rmtree(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HLO2CPP_CACHE_DIR", str(folder))
        yield folder
