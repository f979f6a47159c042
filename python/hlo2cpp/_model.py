"""What `compile` returns: the functions of one library, and the state that they share."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from hlo2cpp._instance import Instance


class State(Mapping[str, np.ndarray]):
    """The arrays that a model keeps, by name. Reading one copies it, and so does assigning one."""

    def __init__(self, instance: Instance) -> None:
        self._instance = instance

    def __getitem__(self, name: str) -> np.ndarray:
        array = self._instance.read(name)
        array.flags.writeable = False  # A write to this copy would be lost.
        return array

    def __setitem__(self, name: str, value: Any) -> None:
        self._instance.write({name: value})

    def __iter__(self) -> Iterator[str]:
        return iter(self._instance.state)

    def __len__(self) -> int:
        return len(self._instance.state)


class Model:
    """Call it, or if it has several functions, call the attribute of each one's name."""

    def __init__(self, instance: Instance, functions: Mapping[str, Callable[..., Any]]) -> None:
        self._instance, self._functions = instance, functions
        self._call = functions.get("", self._refuse_call)
        vars(self).update({name: function for name, function in functions.items() if name})

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    @property
    def state(self) -> State:
        return State(self._instance)

    @state.setter
    def state(self, arrays: Mapping[str, Any]) -> None:
        self._instance.write(arrays)

    def reset_state(self, name: str = "*") -> None:
        """Gives their first values to the arrays of this name, which may end in `*`."""
        self._instance.on_state("reset", name, KeyError)

    def save_state(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.safetensors` file."""
        self._instance.on_state("save", path, OSError)

    def load_state(self, path: str | os.PathLike[str]) -> None:
        """Changes nothing unless the file has these arrays and no others."""
        self._instance.on_state("load", path, ValueError)

    def profile(self) -> str:
        """The report on where its calls have spent their time. It needs `profile=True`."""
        return self._instance.profile()

    def reset_profile(self) -> None:
        self._instance.reset_profile()

    def _refuse_call(self, /, *args: Any, **kwargs: Any) -> None:
        raise TypeError(f"call one of the model's functions: {', '.join(self._functions)}")
