"""A module in any form that the hlo2cpp program reads, with what only Python knows of it."""

import dataclasses
import json
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hlo2cpp._executable import convert
from hlo2cpp._names import KeyPath, words


@dataclasses.dataclass(frozen=True)
class Label:
    """Of an array among a module's arguments or results."""

    name: str
    path: KeyPath
    result: int | None = None  # The position of the one that may take an argument's buffer.
    state: bytes | None = None  # If it is state, its first value, which is empty for zeros.

    def to_json(self) -> dict[str, Any]:
        keys = ["_".join(words(str(key))) or "unnamed" for key in self.path]
        steps = "".join(f"[{key}]" if key.isdigit() else f".{key}" for key in keys[1:])
        fields: dict[str, Any] = {"name": self.name, "path": keys[0] + steps}
        if self.result is not None:
            fields["result"] = self.result
        if self.state is not None:
            fields["state"] = self.state.hex()
        return fields


@dataclasses.dataclass(frozen=True)
class Module:
    source: bytes
    source_lines: bool = True
    # If given, they replace what the module itself says. Results that have none go by position.
    arguments: Sequence[Label] | None = None
    results: Sequence[Label] = ()

    @property
    def is_hlo(self) -> bool:
        return bool(re.match(rb"(\s|//[^\n]*)*+HloModule", self.source))

    def hlo(self, options: Sequence[str] = ()) -> str:
        """`options` are the program's, for reading the source."""
        if self.is_hlo and self.arguments is None:
            return self.source.decode()
        options = [*options, *["--strip"] * (not self.source_lines)]
        if self.arguments is None:
            return convert(self.source, options)
        labels = {
            "arguments": [label.to_json() for label in self.arguments],
            "results": [label.to_json() for label in self.results],
        }
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "labels.json")
            file.write_text(json.dumps(labels))
            return convert(self.source, [*options, f"--labels={file}"])

    def signature(self) -> dict[str, list[dict[str, Any]]]:
        """The `arguments` and `results` that the module itself declares."""
        return json.loads(convert(self.source, ["--signature"]))

    def parameter_names(self) -> list[str]:
        if self.arguments is None:
            return [argument["name"] for argument in self.signature()["arguments"]]
        return [label.name for label in self.arguments]

    def with_state(self, initial: Mapping[int, np.ndarray | None]) -> "Module":
        """Marks the arguments at these positions. Each starts as its array, or as zeros."""
        arguments = list(self.arguments or ())
        for position, array in initial.items():
            data = b"" if array is None else array.tobytes()
            state = data if data.count(0) < len(data) else b""
            arguments[position] = dataclasses.replace(arguments[position], state=state)
        return dataclasses.replace(self, arguments=arguments)
