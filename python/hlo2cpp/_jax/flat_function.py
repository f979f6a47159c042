"""Turns a JAX function of flat arrays into a module with named arguments and results."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any

import jax
import jax.extend.mlir
import numpy as np

from hlo2cpp import _stablehlo
from hlo2cpp._jax.dynamic_shapes import is_symbolic
from hlo2cpp._module import Label, Module
from hlo2cpp._names import KeyPath, identifiers
from hlo2cpp._program import Arrays

_settings_lock = threading.RLock()


class FlatFunction:
    def __init__(self, name: str, function: Callable[..., Any], inputs: Sequence[Any]) -> None:
        def named(*arrays: Any) -> Any:
            return function(*arrays)

        named.__name__ = name
        self._jitted, self._inputs = jax.jit(named, keep_unused=True), inputs
        self._is_symbolic = any(is_symbolic(each.shape) for each in inputs)
        with _on_the_cpu():
            self.traced = self._jitted.trace(*inputs)

    def to_module(
        self,
        arguments: Sequence[tuple[str, KeyPath]],
        results: Sequence[tuple[str, KeyPath]],
        aliases: Mapping[int, int],
        source_lines: bool,
        source: bytes | None = None,
    ) -> Module:
        """Each array has a name and a place. `results` may be empty, to leave them unnamed.

        A `source` stands in for the function's own StableHLO.
        """
        names = identifiers(name for name, _ in arguments)
        return Module(
            source or self._serialize(),
            source_lines,
            [Label(names[i], path, aliases.get(i)) for i, (_, path) in enumerate(arguments)],
            [Label(name, ("result", *path)) for name, path in results],
        )

    def with_xla(self) -> Callable[[Sequence[Any]], Arrays]:
        compiled = self._exported.call if self._is_symbolic else self._lower().compile()

        def run(inputs: Sequence[Any]) -> Arrays:
            with _on_the_cpu():
                return [np.asarray(result) for result in jax.tree.leaves(compiled(*inputs))]

        return run

    def device_count(self) -> int:
        """How many devices its shardings span."""
        if self._is_symbolic or len(jax.devices("cpu")) == 1:
            return 1
        attributes = self._lower().compiler_ir().operation.attributes
        return int(attributes["mhlo.num_partitions"].value)

    def lower_whole(self) -> jax.stages.Lowered:
        """Outside an export, JAX would turn large constants into hidden arguments."""
        with _setting("jax_embedded_constants_max_bytes", 2**62):
            return self._lower()

    def export_error(self) -> Exception | None:
        """Some of JAX's rules fail on symbolic shapes only once it has traced them."""
        try:
            _ = self._exported
        except Exception as error:  # They have no common class.
            return error
        return None

    @cached_property
    def _exported(self) -> jax.export.Exported:
        # The program knows which custom calls it has code for, and the user may bind others.
        checks = [jax.export.DisabledSafetyCheck.custom_call("ALL")]
        export = jax.export.export(self._jitted, platforms=["cpu"], disabled_checks=checks)
        # Otherwise JAX would spell out ops that older readers lack, such as `fma`.
        with _on_the_cpu(), _setting("jax_export_ignore_forward_compatibility", True):
            return export(*self._inputs)

    def _serialize(self) -> bytes:
        try:
            exported = self._exported
        except RuntimeError as error:
            if self._is_symbolic:
                raise ValueError(
                    "JAX cannot export this with symbolic shapes, as with any callback or print: "
                    f"{error}"
                ) from error
            if not isinstance(error, NotImplementedError):
                raise
            # JAX exports no function with a callback, which the program may yet drop.
            return self.lower_whole().as_text(debug_info=True).encode()
        if self._is_symbolic or not exported.uses_global_constants:
            return exported.mlir_module_serialized
        # It calls an export with symbolic sizes, which are now known.
        text = exported.mlir_module().encode()
        try:
            return _stablehlo.to_text(
                jax.extend.mlir.refine_polymorphic_shapes(text, enable_shardy=True)
            )
        except RuntimeError as error:
            raise ValueError(f"the examples do not fit the symbolic shapes: {error}") from None

    def _lower(self) -> jax.stages.Lowered:
        with _on_the_cpu():
            return self.traced.lower(lowering_platforms=("cpu",))


def _on_the_cpu() -> AbstractContextManager[Any]:
    return jax.default_device(jax.devices("cpu")[0])


@contextmanager
def _setting(option: str, value: Any) -> Iterator[None]:
    """JAX lets these options be set only for the whole process, so our threads take turns."""
    with _settings_lock:
        before = getattr(jax.config, option)
        jax.config.update(option, value)
        try:
            yield
        finally:
            jax.config.update(option, before)
