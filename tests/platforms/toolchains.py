"""Where `./dev platforms` leaves the tools that these tests use."""

import os
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from tests.cmake.project import BUILD

ARM64_HIGHWAY = BUILD / "platforms/highway-arm64"
NEWEST_HIGHWAY = BUILD / "platforms/highway-newest"
QEMU_AARCH64 = "qemu-aarch64 -L /usr/aarch64-linux-gnu"

needs_conda_forge = unittest.skipUnless(NEWEST_HIGHWAY.exists(), "needs micromamba")


def newest_llvm() -> int:
    return max(int(folder.name.split("-")[1]) for folder in Path("/usr/lib").glob("llvm-*"))


@contextmanager
def newer_emscripten() -> Iterator[None]:
    """Puts conda-forge's before Debian's, whose Clang is too old for SIMD."""
    with mock.patch.dict(os.environ, PATH=f"{BUILD}/platforms/emscripten/bin:{os.environ['PATH']}"):
        yield
