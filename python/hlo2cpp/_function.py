"""Lowers a JAX function on pytrees to a module on flat, named arrays."""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import jax
import numpy as np

from hlo2cpp import _stablehlo
from hlo2cpp._program import Program, positional_result_names
from hlo2cpp._values import is_random_key, is_tensor, to_numpy

_ARRAYS = (jax.Array, np.ndarray, np.generic)
_NUMBERS = (bool, int, float, complex)


@dataclass(frozen=True)
class Call:
    """A function and its arguments. `state` comes before them, and is always frozen."""

    name: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    arg_names: Sequence[str]
    state: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _Leaf:
    path: str
    value: Any
    is_frozen: bool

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

    def example(self) -> Any:
        """What the flat function is given for it. A Python number keeps its weak type."""
        if self.is_abstract and is_random_key(self.value):
            return jax.eval_shape(jax.random.key_data, self.value)
        return _canonical(self.value) if self.is_array else self.value

    def constant(self) -> Any:
        if self.is_array and not is_random_key(self.value):
            return jax.numpy.asarray(self.example())
        return self.value

    def restore(self, flat: Any) -> Any:
        if is_random_key(self.value):
            impl = jax.random.key_impl(jax.numpy.zeros((), self.value.dtype))
            return jax.random.wrap_key_data(flat, impl=impl)
        return flat


def describe(function: Callable[..., Any], args: tuple[Any, ...]) -> Call:
    inner = function.func if isinstance(function, functools.partial) else function
    name = getattr(inner, "__name__", type(inner).__name__)
    return Call(name, function, args, argument_names(function, len(args)))


def argument_names(function: Callable[..., Any], count: int) -> list[str]:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # Some built-in functions have no signature.
        parameters = []
    names = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD][:count]
    return names + [f"arg{i}" for i in range(len(names), count)]


def lower(
    call: Call, freeze: Sequence[str | int], embed_weights: bool, source_lines: bool
) -> Program:
    frozen = {_position(call, which) for which in freeze}
    groups = [(name, value, True) for name, value in call.state.items()]
    groups += [(call.arg_names[i], value, i in frozen) for i, value in enumerate(call.args)]
    tree = jax.tree.structure([value for _, value, _ in groups])
    leaves = [
        _Leaf(name + jax.tree_util.keystr(path), leaf, is_frozen)
        for name, value, is_frozen in groups
        for path, leaf in jax.tree.leaves_with_path(value)
    ]
    for leaf in leaves:
        if leaf.is_frozen and leaf.is_abstract:
            raise ValueError(f"'{leaf.path}' is frozen, so it needs a value and not only a shape")

    def is_parameter(leaf: _Leaf) -> bool:
        return leaf.is_passed or (leaf.is_array and not embed_weights)

    def flat_function(*arrays: Any) -> Any:
        remaining = iter(arrays)
        values = [
            leaf.restore(next(remaining)) if is_parameter(leaf) else leaf.constant()
            for leaf in leaves
        ]
        results = call.function(*tree.unflatten(values))
        return jax.tree.map(lambda x: jax.random.key_data(x) if is_random_key(x) else x, results)

    flat_function.__name__ = call.name
    parameters = list(filter(is_parameter, leaves))
    inputs = [leaf.example() for leaf in parameters]
    lowered = _lower_for_cpu(flat_function, inputs)
    paths = [leaf.path for leaf in parameters]
    hlo, shape = _stablehlo.to_hlo(lowered.compiler_ir("stablehlo"), paths, source_lines)
    result_tree = lowered.out_tree
    result_names = _result_names(result_tree)
    if result_names:
        hlo = _stablehlo.name_results(hlo, shape, result_names)

    def evaluate() -> dict[str, np.ndarray]:
        with jax.default_device(jax.devices("cpu")[0]), _stablehlo.whole_constants():
            results = jax.tree.leaves(lowered.compile()(*inputs))
        names = result_names or positional_result_names(len(results))
        return dict(zip(names, map(np.asarray, results), strict=True))

    examples = [None if leaf.is_abstract else _canonical(leaf.example()) for leaf in parameters]
    return Program(
        hlo,
        examples,
        weights={i: inputs[i] for i, leaf in enumerate(parameters) if leaf.is_frozen},
        evaluate=None if any(leaf.is_abstract for leaf in parameters) else evaluate,
        flatten=_flattener(
            tuple(value for _, value, is_frozen in groups if not is_frozen),
            [leaf for leaf in leaves if not leaf.is_frozen],
        ),
        unflatten=result_tree.unflatten,
    )


def _position(call: Call, which: str | int) -> int:
    if which in call.arg_names:
        return call.arg_names.index(which)
    if isinstance(which, int) and 0 <= which < len(call.args):
        return which
    raise ValueError(f"cannot freeze {which!r}: the arguments are {', '.join(call.arg_names)}")


def _canonical(value: Any) -> np.ndarray:
    array = to_numpy(value)
    return array.astype(jax.dtypes.canonicalize_dtype(array.dtype), copy=False)


def _lower_for_cpu(function: Callable[..., Any], inputs: list[Any]) -> jax.stages.Lowered:
    """Keeps the donations of any `jit` that `function` calls, which JAX would ignore."""
    with jax.default_device(jax.devices("cpu")[0]), _stablehlo.whole_constants():
        traced = jax.jit(function, keep_unused=True).trace(*inputs)
        jaxpr = traced.jaxpr.jaxpr
        donated = {
            id(variable)
            for equation in jaxpr.eqns
            for variable, is_donated in zip(
                equation.invars, equation.params.get("donated_invars", ()), strict=False
            )
            if is_donated
        }
        if positions := [i for i, variable in enumerate(jaxpr.invars) if id(variable) in donated]:
            traced = jax.jit(function, keep_unused=True, donate_argnums=positions).trace(*inputs)
        return traced.lower(lowering_platforms=("cpu",))


def _result_names(tree: Any) -> list[str]:
    """Empty if positions alone tell the results apart."""
    placeholders = tree.unflatten([object()] * tree.num_leaves)
    paths = [path for path, _ in jax.tree.leaves_with_path(placeholders)]
    if all(isinstance(key, jax.tree_util.SequenceKey) for path in paths for key in path):
        return []
    names = _stablehlo.identifiers(map(jax.tree_util.keystr, paths))
    return _stablehlo.identifiers(f"result_{n}" if n[0].isdigit() else n for n in names)


def _flattener(examples: tuple[Any, ...], leaves: list[_Leaf]) -> Callable[[Any], list[Any]]:
    tree, count = jax.tree.structure(examples), len(examples)
    passed = [i for i, leaf in enumerate(leaves) if leaf.is_passed]
    fixed = {i: leaf for i, leaf in enumerate(leaves) if not leaf.is_passed}

    def flatten(args: tuple[Any, ...]) -> list[Any]:
        if len(args) != count:
            raise TypeError(f"expected {count} arguments, not {len(args)}")
        try:
            values = tree.flatten_up_to(args)
        except ValueError as error:
            raise TypeError(f"the arguments are not nested as the examples were: {error}") from None
        for i, leaf in fixed.items():
            if values[i] != leaf.value:
                raise ValueError(f"'{leaf.path}' was compiled as {leaf.value!r}, not {values[i]!r}")
        return [values[i] for i in passed]

    return flatten
