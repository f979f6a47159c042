"""Where in the user's model a node came from: for error messages, and for the HLO's metadata."""

import contextlib
import functools
import re
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from traceback import StackSummary
from types import FunctionType
from typing import Any
from unittest import mock

import jax
import torch
from jax.extend import source_info_util
from torch._guards import SLoc
from torch.fx.experimental.symbolic_shapes import ShapeEnv
from torch.fx.proxy import TracerBase

_FRAME = re.compile(r'^\s*File "(.+)", line (\d+), in (.+)$', re.M)
_OUR_FOLDER = f"{Path(__file__).parent.parent}/"
_NOT_THE_USERS = f"{Path(torch.__file__).parent}/", _OUR_FOLDER


@dataclass(frozen=True)
class Frame:
    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Origin:
    frame: Frame | None = None
    layer: tuple[str, ...] = ()  # The path of attributes from the model.

    def of(self, node: torch.fx.Node) -> "Origin":
        """The origin of a node in a graph that has this one, such as the body of a loop."""
        modules = list((node.meta.get("nn_module_stack") or {}).values())
        layer = tuple(modules[-1][0].split(".")) if modules and modules[-1][0] else self.layer
        return Origin(_users_frame(node.meta.get("stack_trace") or "") or self.frame, layer)

    def describe(self, target: Any) -> str:
        places = [f"{Path(self.frame.file).name}:{self.frame.line}"] if self.frame else []
        places += [f"in layer '{'.'.join(self.layer)}'"] if self.layer else []
        name = (
            str(target)
            if isinstance(target, torch._ops.OpOverload)
            else getattr(target, "__name__", target)
        )
        return f"{name} ({', '.join(places)})" if places else name

    @contextlib.contextmanager
    def marking(self, outer: "Origin") -> Iterator[None]:
        """Gives this origin to all that JAX traces. The scopes of `outer` are already open."""
        is_inside = self.layer[: len(outer.layer)] == outer.layer
        with contextlib.ExitStack() as stack:
            stack.enter_context(source_info_util.user_context(_traceback(self.frame)))
            for name in self.layer[len(outer.layer) if is_inside else 0 :]:
                stack.enter_context(jax.named_scope(name))
            yield


def recording_source_lines() -> contextlib.AbstractContextManager[Any]:
    """Outside this, `torch.export` records only the lines of functions named `forward`."""

    def keep_the_users_frame(tracer: Any, stack: StackSummary) -> StackSummary:
        return StackSummary.from_list([frame for frame in stack if _is_users(frame.filename)][-1:])

    return mock.patch.object(TracerBase, "_filter_traceback_frames", keep_the_users_frame)


def recording_places_of_guards() -> contextlib.AbstractContextManager[Any]:
    """Within this, the `framework_loc` of each assumption about sizes names its op and its line."""
    return mock.patch.object(ShapeEnv, "_get_sloc", lambda *_, **__: SLoc(_current_place(), None))


def _current_place() -> str:
    """While PyTorch traces a model, or traces its graph again."""
    function = None
    for frame, line in traceback.walk_stack(None):
        code = frame.f_code
        if code.co_name == "run_node" and isinstance(
            node := frame.f_locals.get("n"), torch.fx.Node
        ):
            return Origin().of(node).describe(node.target)
        if code.co_name == "__torch_function__":
            function = frame.f_locals.get("func", function)
        if _is_users(code.co_filename):
            place = f"{Path(code.co_filename).name}:{line}"
            return f"{function.__name__} ({place})" if function else place
    return "the model"


def place_in(stack: StackSummary) -> str | None:
    """The last line of the user's."""
    lines = [f"{Path(f.filename).name}:{f.lineno}" for f in stack if _is_users(f.filename)]
    return lines[-1] if lines else None


@functools.cache
def _is_users(file: str) -> bool:
    is_generated = file.startswith(("<eval", "<frozen"))
    return not is_generated and not file.startswith(_NOT_THE_USERS) and file != contextlib.__file__


@functools.lru_cache(maxsize=1024)
def _users_frame(stack_trace: str) -> Frame | None:
    for file, line, function in reversed(_FRAME.findall(stack_trace)):
        if _is_users(file):
            return Frame(file, int(line), function)
    return None


def _traceback(frame: Frame | None) -> Any:
    """JAX takes locations only from real stacks, so this calls a function that claims `frame`."""
    if frame is None:
        return None
    code = (lambda current: current()).__code__.replace(
        co_filename=frame.file,
        co_firstlineno=frame.line,
        co_name=frame.function,
        co_qualname=frame.function,
    )
    return FunctionType(code, {})(source_info_util.current).traceback


# So that a node without a frame is put down to the line that exports it, and not to our table.
source_info_util.register_exclusion(_OUR_FOLDER)
