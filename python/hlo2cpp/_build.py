"""Builds shared libraries for this machine, and keeps them in a cache."""

import hashlib
import os
import shlex
import shutil
import sys
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from hlo2cpp._executable import CompileError, find_program, run
from hlo2cpp._files import replacing


def build(modules: Mapping[str, str], options: Sequence[str]) -> Path:
    """Returns a shared library, whose symbols begin with its stem. `modules` go by function."""
    program, texts = find_program(), {name: hlo.encode() for name, hlo in modules.items()}
    words = shlex.join([*options, *modules]).encode()
    library = _cached("model", [*texts.values(), words, program.read_bytes()])
    # The modules stay, since diagnostics point into them.
    files = [
        library.with_suffix("") / f"{name}.hlo" if name else library.with_suffix(".hlo")
        for name in modules
    ]
    log = library.with_suffix(".log")
    if not (library.exists() and log.exists()):
        # Each is private, since it may hold or quote the constants that a function closes over.
        for file, text in zip(files, texts.values(), strict=True):
            file.parent.mkdir(mode=0o700, exist_ok=True)
            with replacing(file, private=True) as draft:
                draft.write_bytes(text)
        command = [
            *map(str, [program, *files]),
            "--emit=shared",
            f"--name={library.stem}",
            *options,
        ]
        with replacing(log, private=True) as said, replacing(library, private=True) as draft:
            said.write_bytes(run([*command, "-o", str(draft)]).stderr)
    if diagnostics := log.read_text(errors="replace").strip():
        warnings.warn(diagnostics, stacklevel=3)
    return library


def build_binding() -> Path:
    """Returns _binding.cc as a shared library, which takes Python's functions from the process."""
    source = Path(__file__).with_name("_binding.cc")
    library = _cached("binding", [source.read_bytes()])
    if not library.exists():
        flags = ["-std=c++17", "-O2", "-fPIC", "-shared"]
        if sys.platform == "darwin":
            flags += ["-undefined", "dynamic_lookup"]
        with replacing(library, private=True) as draft:
            run([*_compiler(), *flags, str(source), "-o", str(draft)])
    return library


def _cached(kind: str, sources: Sequence[bytes]) -> Path:
    """The place for a library that this machine's compiler makes from these."""
    key = hashlib.sha256()
    for part in (*sources, _toolchain()):
        key.update(hashlib.sha256(part).digest())
    _cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return _cache_folder() / f"{kind}_{key.hexdigest()[:32]}.so"


def _compiler() -> list[str]:
    compiler = shlex.split(os.environ.get("CXX", "")) or ["c++"]
    if not shutil.which(compiler[0]):
        raise CompileError(f"cannot find the C++ compiler '{compiler[0]}'; install one, or set CXX")
    return compiler


def _toolchain() -> bytes:
    """The compiler's macros tell its version and this processor's features."""
    compiler = _compiler()
    macros = run([*compiler, "-march=native", "-dM", "-E", "-x", "c++", os.devnull]).stdout
    return b"\n".join([shlex.join(compiler).encode(), *sorted(macros.splitlines())])


def _cache_folder() -> Path:
    if folder := os.environ.get("HLO2CPP_CACHE_DIR"):
        return Path(folder).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "hlo2cpp").absolute()
