"""Replaces files whole, so that neither a failure nor another process sees half of one."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yields a path to write to, which becomes `file` unless an exception is raised."""
    file = file.resolve()
    if file.exists() and not file.is_file():
        raise FileExistsError(f"'{file}' is not a regular file")
    if not file.parent.is_dir():
        raise FileNotFoundError(f"there is no folder '{file.parent}'")
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".hlo2cpp-") as folder:
        draft = Path(folder, file.name)
        yield draft
        draft.replace(file)
