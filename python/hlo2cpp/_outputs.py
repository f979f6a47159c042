"""The files that `export` writes. Each bears a mark, so that no other file is taken for one."""

import os
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

_MARK = "Written by hlo2cpp.export, which may replace this file."
_LAST_LINE = f"// {_MARK}\n"


def storable(array: np.ndarray, name: str) -> np.ndarray:
    """The same values, in a wider type if the safetensors format lacks theirs."""
    kind = array.dtype.name
    if kind == "complex128":
        raise ValueError(f"'{name}' is complex128, which safetensors lacks; omit weights_path")
    if kind in ("int1", "int2", "int4", "uint1", "uint2", "uint4"):
        return array.astype(np.uint8 if kind.startswith("u") else np.int8)
    if "_e" in kind and kind not in ("float8_e4m3fn", "float8_e5m2"):
        return array.astype(np.float32)
    return array


def write_module(file: Path, hlo: str) -> None:
    text = hlo.removesuffix(_LAST_LINE).rstrip()
    file.write_text(f"{text}\n\n{_LAST_LINE}", encoding="utf-8")


def write_examples(file: Path, arrays: Mapping[str, np.ndarray]) -> None:
    with file.open("wb") as stream:
        np.savez(stream, **{name: _labelled(array) for name, array in arrays.items()})
    with zipfile.ZipFile(file, "a") as archive:
        archive.comment = _MARK.encode()


def _labelled(array: np.ndarray) -> np.ndarray:
    """NumPy would save any 8-bit float as mere bytes. A field's name can tell which it is."""
    if not array.dtype.name.startswith("float8_"):
        return array
    return array.view([(array.dtype.name.replace("float8_", "f8"), "V1")])


def write_weights(file: Path, arrays: Mapping[str, np.ndarray]) -> None:
    from safetensors.numpy import save

    dense = {name: np.asarray(storable(array, name), order="C") for name, array in arrays.items()}
    file.write_bytes(save(dense, metadata={"comment": _MARK}))


def is_from_an_export(file: Path) -> bool:
    """The mark is at the end of a module or a zip archive, and at the start of safetensors."""
    if not file.is_file():
        return False
    window = 2 * len(_MARK)
    with file.open("rb") as stream:
        if file.suffix != ".safetensors":
            stream.seek(-min(window, file.stat().st_size), os.SEEK_END)
        return _MARK.encode() in stream.read(window)


def refuse_to_replace_others(files: list[Path]) -> None:
    """An empty file, such as a new temporary one, has nothing to lose."""
    others = [f for f in files if f.is_file() and f.stat().st_size and not is_from_an_export(f)]
    if others:
        names = ", ".join(f"'{file}'" for file in others)
        raise FileExistsError(
            f"will not replace what is not from an earlier export: {names}; "
            "move or delete that, or choose another path"
        )
