"""Finds and runs the hlo2cpp program."""

import importlib.metadata
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path


class CompileError(RuntimeError):
    """The hlo2cpp program or the C++ compiler failed. The message is what it printed."""


def convert(module: bytes, options: Sequence[str]) -> str:
    """What `hlo2cpp convert` prints."""
    return run([str(find_program()), "convert", "-", *options], module).stdout.decode()


def find_program() -> Path:
    """The wheel's own comes before the PATH's, since its environment need not be activated."""
    if chosen := os.environ.get("HLO2CPP_EXECUTABLE"):
        if found := shutil.which(chosen):
            return Path(found).absolute()
        raise CompileError(f"HLO2CPP_EXECUTABLE is '{chosen}', which is not a program")
    for distribution in importlib.metadata.distributions(name="hlo2cpp"):
        for file in distribution.files or ():
            if file.parts[-2:] == ("bin", "hlo2cpp") and Path(file.locate()).is_file():
                return Path(file.locate())
    if found := shutil.which("hlo2cpp"):
        return Path(found).absolute()
    raise CompileError("cannot find the hlo2cpp program; install it, or set HLO2CPP_EXECUTABLE")


def run(command: list[str], given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        done = subprocess.run(command, input=given, capture_output=True)
    except OSError as error:
        raise CompileError(f"cannot run '{command[0]}': {error.strerror}") from None
    if done.returncode != 0:
        said = done.stderr.decode(errors="replace").strip()
        raise CompileError(said or f"'{command[0]}' ended with status {done.returncode}")
    return done
