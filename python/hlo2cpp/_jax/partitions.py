"""Has XLA partition a sharded function, and works out which part of each array a rank holds."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np

from hlo2cpp._jax.dynamic_shapes import is_symbolic
from hlo2cpp._jax.flat_function import FlatFunction
from hlo2cpp._program import Arrays

_Index = tuple[slice, ...]


def _is_sharded(value: Any) -> bool:
    sharding = getattr(value, "sharding", None)
    return isinstance(sharding, jax.sharding.Sharding) and sharding.num_devices > 1


def sharded_like(
    types: Sequence[jax.ShapeDtypeStruct], examples: Sequence[Any]
) -> list[jax.ShapeDtypeStruct]:
    if any(map(_is_sharded, examples)) and any(is_symbolic(each.shape) for each in types):
        raise ValueError(
            "a function that is sharded over several devices cannot have dynamic shapes, since "
            "ranks have no sizes that are chosen at run time"
        )
    return [
        each.update(sharding=example.sharding) if _is_sharded(example) else each
        for each, example in zip(types, examples, strict=True)
    ]


class Partitioned:
    def __init__(self, function: FlatFunction, inputs: Sequence[jax.ShapeDtypeStruct]) -> None:
        # Only a dump has the module as the partitioner leaves it, before XLA fuses it for itself.
        with tempfile.TemporaryDirectory() as folder:
            self._compiled = function.lower_whole().compile(
                {
                    "xla_dump_to": folder,
                    "xla_dump_hlo_as_text": True,
                    "xla_dump_hlo_pass_re": "spmd-partitioning",
                    "xla_dump_large_constants": True,
                    # JAX's cache of compilations ignores the options above, and a hit would dump
                    # nothing. This names no pass, but makes the cache's key a new one.
                    "xla_disable_hlo_passes": Path(folder).name,
                }
            )
            dumps = sorted(Path(folder).glob("*after_spmd-partitioning*.txt"))
            if not dumps:
                raise RuntimeError(f"JAX {jax.__version__} did not dump the partitioned module")
            text = dumps[-1].read_text()

        self._inputs: list[Any] = list(self._compiled.input_shardings[0])
        shardings = [*self._inputs, *jax.tree.leaves(self._compiled.output_shardings)]
        arrays = [*inputs, *jax.tree.leaves(function.traced.out_info)]
        devices = self._compiled.runtime_executable().local_devices()
        self._indices = [
            _indices(sharding, array.shape, devices)
            for sharding, array in zip(shardings, arrays, strict=True)
        ]
        spelt = [_spell(indices) for indices in self._indices]
        option = "{{%s}, {%s}}" % (", ".join(spelt[: len(inputs)]), ", ".join(spelt[len(inputs) :]))  # noqa: UP031
        self.source = re.sub(
            r"^HloModule [^,\n]*", rf"\g<0>, hlo2cpp_shardings={option}", text, count=1
        ).encode()

    @property
    def shards(self) -> list[tuple[_Index, ...]]:
        return list(zip(*self._indices, strict=True))

    def run(self, examples: Sequence[np.ndarray]) -> Arrays:
        arrays = [jax.device_put(*pair) for pair in zip(examples, self._inputs, strict=True)]
        return [np.asarray(result) for result in jax.tree.leaves(self._compiled(*arrays))]

    def are_alike(self, argument: int, result: int) -> bool:
        return self._indices[argument] == self._indices[len(self._inputs) + result]

    def check_weight(self, position: int, name: str) -> None:
        if self._is_split(position):
            raise ValueError(
                f"'{name}' is split among the ranks, so one file of weights cannot hold it; leave "
                "it unfrozen, and use --bind to give each rank its part"
            )

    def check_state(
        self, position: int, name: str, value: np.ndarray | None, result: int | None
    ) -> None:
        if result is not None and not self.are_alike(position, result):
            raise ValueError(f"the state '{name}' and its result need the same sharding")
        if self._is_split(position) and value is not None and any(value.tobytes()):
            raise ValueError(
                f"the state '{name}' is split among the ranks, so it must start as zeros; each "
                "rank can then write or load its own part"
            )

    def _is_split(self, position: int) -> bool:
        return any(index != self._indices[position][0] for index in self._indices[position])


def _indices(sharding: Any, shape: tuple[int, ...], devices: Sequence[Any]) -> list[_Index]:
    """For each rank, with every bound stated."""
    by_device = sharding.devices_indices_map(shape)
    return [
        tuple(
            slice(*part.indices(size)[:2]) for part, size in zip(by_device[d], shape, strict=True)
        )
        for d in devices
    ]


def _spell(indices: Sequence[_Index]) -> str:
    """As XLA writes a sharding."""
    starts = [tuple(part.start for part in index) for index in indices]
    counts = [len(set(along)) for along in zip(*starts, strict=True)]
    counts.append(len(starts) // len(set(starts)))
    ranks = sorted(range(len(starts)), key=starts.__getitem__)
    grid, order = (",".join(map(str, numbers)) for numbers in (counts, ranks))
    return f"{{devices=[{grid}]{order} last_tile_dim_replicate}}"
