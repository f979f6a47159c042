"""Lowers a JAX function on pytrees to a module on flat, named arrays."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import jax
import numpy as np

from hlo2cpp import _donation
from hlo2cpp._call import Call
from hlo2cpp._jax import dynamic_shapes, jaxprs, mutation, partitions
from hlo2cpp._jax.flat_function import FlatFunction
from hlo2cpp._names import KeyPath, key_path, positional_result_names, result_names, spell
from hlo2cpp._options import Options
from hlo2cpp._outputs import storable
from hlo2cpp._program import Program, Run
from hlo2cpp._results import without_state
from hlo2cpp._static import Static
from hlo2cpp._values import convert, is_random_key, is_tensor, to_array

_ARRAYS = (jax.Array, np.ndarray, np.generic)
_NUMBERS = (bool, int, float, complex)


@dataclass(frozen=True)
class _Leaf:
    argument: int
    path: KeyPath
    value: Any
    is_frozen: bool
    is_in_a_file: bool
    dynamic_shape: dynamic_shapes.Shape | None

    @property
    def is_array(self) -> bool:
        return isinstance(self.value, _ARRAYS) or is_tensor(self.value)

    @property
    def is_abstract(self) -> bool:
        return isinstance(self.value, jax.ShapeDtypeStruct)

    @property
    def is_passed(self) -> bool:
        """Whether it can differ from call to call. A string in a pytree, say, cannot."""
        is_numeric = self.is_array or self.is_abstract or isinstance(self.value, _NUMBERS)
        return is_numeric and not self.is_frozen

    @property
    def is_weak(self) -> bool:
        """Whether it takes the type of what it meets, as a Python number does."""
        return type(self.value) in (int, float, complex) or getattr(self.value, "weak_type", False)

    @cached_property
    def array(self) -> np.ndarray:
        name = spell(self.path)
        array = to_array(self.value, name)
        if array.dtype.kind in "MmOSU":
            raise TypeError(f"argument '{name}' has the type {array.dtype}, which is no number's")
        return convert(array, name, jax.dtypes.canonicalize_dtype(np.dtype(array.dtype.name)))

    @cached_property
    def example(self) -> np.ndarray:
        """What the module is given for it."""
        return storable(self.array, spell(self.path)) if self.is_in_a_file else self.array

    def type(self) -> jax.ShapeDtypeStruct:
        fixed = self._type_of_example()
        if (shape := self.dynamic_shape) is None:
            return fixed
        # The bits of a random key have an axis more.
        return fixed.update(shape=(*shape, *fixed.shape[len(shape) :]))

    def _type_of_example(self) -> jax.ShapeDtypeStruct:
        if not self.is_abstract:
            shape, dtype = self.example.shape, self.example.dtype
            return jax.ShapeDtypeStruct(shape, dtype, weak_type=self.is_weak)
        if is_random_key(self.value):
            return jax.eval_shape(jax.random.key_data, self.value)
        return self.value

    def constant(self) -> Any:
        if self.is_array and not isinstance(self.value, jax.Array):
            return jax.numpy.asarray(self.array)
        return self.value

    def restore(self, flat: Any) -> Any:
        if is_random_key(self.value):
            impl = jax.random.key_impl(jax.numpy.zeros((), self.value.dtype))
            return jax.random.wrap_key_data(flat, impl=impl)
        if self.is_in_a_file and flat.dtype != self.array.dtype:
            return flat.astype(self.array.dtype)
        return flat


def lower(call: Call, options: Options) -> Program:
    frozen, donated, kept = call.roles(options)
    tree, to_a_file = jax.tree.structure(call.args), options.weights == "file"
    shapes = iter(dynamic_shapes.of_jax_leaves(call, options.dynamic_shapes))
    leaves = [
        _Leaf(
            i, (name, *key_path(path)), leaf, i in frozen, i in frozen and to_a_file, next(shapes)
        )
        for i, name in enumerate(call.arg_names)
        for path, leaf in jax.tree.leaves_with_path(call.args[i])
    ]
    for leaf in leaves:
        if leaf.is_frozen and leaf.is_abstract:
            name = spell(leaf.path)
            raise ValueError(f"'{name}' is frozen, so it needs a value and not only a shape")
        # Given `sizes`, only the program can tell whether they fix its shape.
        if leaf.dynamic_shape and leaf.argument in frozen | kept and not options.sizes:
            role = "frozen" if leaf.is_frozen else "state"
            raise ValueError(f"'{spell(leaf.path)}' is {role}, so its shape cannot be dynamic")

    def is_parameter(leaf: _Leaf) -> bool:
        return leaf.is_passed or (leaf.is_array and options.weights != "constants")

    def flat_function(*arrays: Any) -> Any:
        remaining = iter(arrays)
        values = [
            leaf.restore(next(remaining)) if is_parameter(leaf) else leaf.constant()
            for leaf in leaves
        ]
        results = mutation.call_purely(call, tree.unflatten(values))
        return jax.tree.map(lambda x: jax.random.key_data(x) if is_random_key(x) else x, results)

    parameters = list(filter(is_parameter, leaves))
    types = [leaf.type() for leaf in parameters]
    if options.partitions:
        types = partitions.sharded_like(types, [leaf.value for leaf in parameters])
    flat = FlatFunction(call.name, flat_function, types)
    mutation.refuse_refs(flat.traced)
    results = [
        _donation.Buffer(key_path(path), (array.shape, array.dtype))
        for path, array in jax.tree.leaves_with_path(flat.traced.out_info)
    ]
    paths = [result.path for result in results]
    names = result_names(paths)
    state = [i for i, leaf in enumerate(parameters) if leaf.argument in kept]
    aliases = _aliases(flat.traced.jaxpr.jaxpr, parameters, results, donated, state)
    parts = None
    if options.partitions and flat.device_count() > 1:
        parts = partitions.Partitioned(flat, types)
        aliases = {
            i: result for i, result in aliases.items() if parts.are_alike(i, result) or i in state
        }
        for i, leaf in enumerate(parameters):
            if leaf.is_frozen:
                parts.check_weight(i, spell(leaf.path))
            elif i in state:
                value = None if leaf.is_abstract else leaf.example
                parts.check_state(i, spell(leaf.path), value, aliases.get(i))
    module = flat.to_module(
        [(spell(p.path), p.path) for p in parameters],
        list(zip(names, paths, strict=False)),
        aliases,
        options.source_lines,
        parts.source if parts else None,
    )
    names = names or positional_result_names(len(results))

    def evaluate() -> dict[str, np.ndarray]:
        try:
            arrays = (parts.run if parts else flat.with_xla())([p.example for p in parameters])
        except jax.errors.JaxRuntimeError as error:  # As for a custom call that only C has.
            error.add_note("To export without running it, give jax.ShapeDtypeStructs as examples.")
            raise
        return dict(zip(names, arrays, strict=True))

    absent = frozen | kept
    flatten = _flattener(call, absent, [leaf for leaf in leaves if leaf.argument not in absent])

    def wrap(run: Run, kept_results: Collection[int]) -> Callable[..., Any]:
        nest = without_state(
            jax.tree.structure(flat.traced.out_info).unflatten, paths, kept_results
        )
        return lambda *args, **kwargs: nest(run(flatten(args, kwargs)))

    return Program(
        module,
        examples=[None if leaf.is_abstract else leaf.example for leaf in parameters],
        weights={i: leaf.example for i, leaf in enumerate(parameters) if leaf.is_frozen},
        evaluate=None if any(leaf.is_abstract for leaf in parameters) else evaluate,
        wrap=wrap,
        state=state,
        argument_names=call.arg_names,
        result_names=names,
        shards=parts.shards if parts else (),
    )


def _aliases(
    jaxpr: Any,
    parameters: list[_Leaf],
    results: list[_donation.Buffer],
    donated: set[int],
    state: list[int],
) -> dict[int, int]:
    by_jit = jaxprs.donated_inputs(jaxpr)
    positions = [
        i
        for i, leaf in enumerate(parameters)
        if not leaf.is_frozen and (leaf.argument in donated or i in by_jit)
    ]
    arguments = [
        _donation.Buffer(leaf.path, (variable.aval.shape, variable.aval.dtype))
        for leaf, variable in zip(parameters, jaxpr.invars, strict=True)
    ]
    return _donation.pair(arguments, results, positions, state)


def _flattener(
    call: Call, absent: set[int], leaves: list[_Leaf]
) -> Callable[[Sequence[Any], Mapping[str, Any]], list[Any]]:
    examples = {call.arg_names[i]: arg for i, arg in enumerate(call.args) if i not in absent}
    bind, tree = call.binder(absent), jax.tree.structure(tuple(examples.values()))
    passed = [i for i, leaf in enumerate(leaves) if leaf.is_passed]
    fixed = {i: Static(spell(x.path), x.value) for i, x in enumerate(leaves) if not x.is_passed}
    fields = [
        static
        for name, example in examples.items()
        for data in _static_fields(jax.tree.structure(example))
        if (static := Static(name, data)).can_change
    ]

    def flatten(args: Sequence[Any], kwargs: Mapping[str, Any]) -> list[Any]:
        try:
            values = tree.flatten_up_to(bind(args, kwargs))
        except ValueError as error:
            raise TypeError(f"the arguments are not nested as the examples were: {error}") from None
        for i, static in fixed.items():
            static.check(values[i])
        for static in fields:  # Flattening compared them, but with what may be the same object.
            static.check_unchanged()
        return [values[i] for i in passed] if fixed else values

    return flatten


def _static_fields(tree: Any) -> Iterator[Any]:
    """What the nodes of custom types hold besides their children."""
    if (node := tree.node_data()) and node[0] is not dict:
        yield node[1]
    for child in tree.children():
        yield from _static_fields(child)
