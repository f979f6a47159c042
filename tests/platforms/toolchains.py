"""Where `./dev platforms` leaves the tools that these tests use."""

import os
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from tests.cmake.project import BUILD, ROOT

ARM64_HIGHWAY = BUILD / "platforms/highway-arm64"
NEWEST_HIGHWAY = BUILD / "platforms/highway-newest"
WINDOWS_HIGHWAY = BUILD / "platforms/highway-windows"
MINGW = "x86_64-w64-mingw32-g++-posix"
EXAMPLE_FOR_M4 = ROOT / "examples/cortex_m4"
FOR_M4 = "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard"
QEMU_M4 = "qemu-system-arm -M mps2-an386 -display none -nic none -semihosting"
QEMU_AARCH64 = "qemu-aarch64 -L /usr/aarch64-linux-gnu"

needs_conda_forge = unittest.skipUnless(NEWEST_HIGHWAY.exists(), "needs micromamba")


def newest_llvm() -> int:
    return max(int(folder.name.split("-")[1]) for folder in Path("/usr/lib").glob("llvm-*"))


@contextmanager
def fresh_wine() -> Iterator[None]:
    """Gives `wine` an installation of its own, and waits for its server at the end."""
    with tempfile.TemporaryDirectory() as prefix:
        quiet = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe="}
        with mock.patch.dict(os.environ, quiet, WINEPREFIX=prefix, LC_ALL="C.UTF-8"):
            try:
                subprocess.run(["wine", "wineboot", "--init"], check=True, capture_output=True)
                yield
            finally:
                subprocess.run(["wineserver", "--wait"], check=True)


@contextmanager
def newer_emscripten() -> Iterator[None]:
    """Puts conda-forge's before Debian's, whose Clang is too old for SIMD."""
    with mock.patch.dict(os.environ, PATH=f"{BUILD}/platforms/emscripten/bin:{os.environ['PATH']}"):
        yield
