"""Replaces files whole, so that neither a failure nor another process sees half of one."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(file: Path, *, private: bool = False) -> Iterator[Path]:
    """Yields a path to write to, which becomes `file` unless an exception is raised.

    The file keeps its mode, unless it is to be `private` to its owner. No other user can read the
    draft.
    """
    file = file.resolve()
    if file.exists() and not file.is_file():
        raise FileExistsError(f"'{file}' is not a regular file")
    if not file.parent.is_dir():
        raise FileNotFoundError(f"there is no folder '{file.parent}'")
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".hlo2cpp-") as folder:
        draft = Path(folder, file.name)
        yield draft
        if private:
            draft.chmod(0o600)
        elif file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
