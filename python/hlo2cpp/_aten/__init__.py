"""Translates the graph of a PyTorch `ExportedProgram` to JAX, an ATen op at a time.

`decompose` reduces a program to the ops of the table in `ops/`, and `run` traces what is left.
"""

from hlo2cpp._aten.decompositions import decompose
from hlo2cpp._aten.op import UnsupportedError
from hlo2cpp._aten.origins import place_in, recording_places_of_guards, recording_source_lines
from hlo2cpp._aten.stand_ins import KeepingSizes
from hlo2cpp._aten.walk import describe, evaluate, is_random, run

__all__ = [
    "KeepingSizes",
    "UnsupportedError",
    "decompose",
    "describe",
    "evaluate",
    "is_random",
    "place_in",
    "recording_places_of_guards",
    "recording_source_lines",
    "run",
]
