"""Builds a module for this machine, and makes it callable."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from hlo2cpp import _sparse
from hlo2cpp._build import build
from hlo2cpp._instance import Instance
from hlo2cpp._library import are_modules, load_all, weights_of
from hlo2cpp._model import Model
from hlo2cpp._options import Names, Options, Selection, listed, merged
from hlo2cpp._program import Arrays, Program, Run


def compile(
    fn: Any,
    /,
    *example_args: Any,
    freeze: Selection = (),
    donate: Selection = (),
    state: Selection = (),
    bind: Names = (),
    weights_path: str | os.PathLike[str] | None = None,
    dynamic_shapes: Any = None,
    bounds: Mapping[str, int] | None = None,
    sizes: Mapping[str, int] | None = None,
    threads: int = 1,
    fast_math: bool = False,
    keep_denormals: bool = False,
    freestanding: bool = False,
    profile: bool = False,
    sparse: bool | Names = (),
    custom_calls: Mapping[str, str] | None = None,
    drop_callbacks: bool = False,
    ignore_attributes: Names = (),
    kwargs: Mapping[str, Any] | None = None,
    **example_kwargs: Any,
) -> Model:
    """Returns a callable that runs the C++ generated for `fn`. Builds are cached on disk.

    It takes the arguments that are neither frozen nor state, nested and shaped as the examples,
    and returns NumPy arrays, nested as the results of `fn`.

    Args:
        fn: Anything that `export` takes, or the HLO module that it wrote.
        example_args: Pytrees of arrays, numbers or `jax.ShapeDtypeStruct`s.
        freeze: The names or positions of arguments whose values are fixed. Their arrays are copied
            and bound, so other values of the same shapes need no new build.
        donate: As for `export`. The function still writes to no argument.
        state: As for `export`. The model's `state` has their arrays by name. For a module,
            these are names that may end in `*`, and the arrays start as zeros.
        bind: The names of a module's arguments that `weights_path` gives. A name may end in `*`.
        weights_path: A `.safetensors` file or the index of several, such as `export` wrote.
        dynamic_shapes: As for `export`.
        bounds: The largest value of each size variable that is chosen at run time. Each call works
            those out from its arguments' shapes. The default for a `torch.export.Dim` is its `max`.
        sizes: The value of each size variable that is fixed instead.
        threads: How many threads work on a call. 0 is one per core.
        fast_math: Promises that no value is NaN or infinite, and that neither the sign of zero nor
            the last bit matters.
        keep_denormals: Computes with denormals instead of flushing them to zero.
        freestanding: Runs the code that a microcontroller would, which has no vectors or threads.
        profile: Times each kernel, for the model's `profile()`.
        sparse: The names of results to return as SciPy's `csc_array`s. A name may end in `*`, and
            `True` is every matrix.
        custom_calls: The name of a C function for each target of a custom call. Load its library
            first, with `ctypes.CDLL(path, ctypes.RTLD_GLOBAL)`.
        drop_callbacks: Leaves out the Python callbacks that return nothing, though they could act.
        ignore_attributes: The unknown attributes of instructions that do not change their meaning.
        kwargs: Examples of keyword arguments that have the name of an option.
        example_kwargs: Examples of the other keyword arguments.

    Raises:
        CompileError: If the module is not supported, or the C++ cannot be built.
        ValueError: If a PyTorch model cannot be translated, or then disagrees with PyTorch.
    """
    if not isinstance(threads, int) or not 0 <= threads < 2**31:
        raise ValueError(f"threads must be a count, or 0 for one per core, not {threads!r}")
    if bool(listed(bind)) != (weights_path is not None):
        raise ValueError("bind names the arguments that weights_path gives, so pass both")
    options = Options(
        weights="memory",
        # Without source lines, moving a function in its file does not miss the cache.
        source_lines=profile,
        freeze=listed(freeze),
        donate=listed(donate),
        state=listed(state),
        dynamic_shapes=dynamic_shapes,
        bounds=bounds or {},
        sizes=sizes or {},
    )
    programs = load_all(fn, example_args, merged(example_kwargs, kwargs), options)
    weights = weights_of(programs)
    if weights_path is not None and not are_modules(programs):
        raise ValueError("bind is for the arguments of a module; freeze those of a function")
    reading = _flags(ignore_attribute=ignore_attributes)
    flags = _flags(
        bind=[*weights, *listed(bind)],
        state=options.state if are_modules(programs) else (),
        bound=_bounds(programs.values(), options),
        size=options.sizes,
        sparse="*" if sparse is True else sparse,
        custom_call=custom_calls,
        drop_callbacks=bool(drop_callbacks),
        fast_math=bool(fast_math),
        keep_denormals=bool(keep_denormals),
        freestanding=bool(freestanding),
        profile=bool(profile),
    )
    modules = {name: program.module.hlo(reading) for name, program in programs.items()}
    library = build(modules, flags + reading)
    instance = Instance(library, weights if weights_path is None else weights_path, threads)
    return Model(instance, {name: _wrap(instance, name, each) for name, each in programs.items()})


def _flags(**options: bool | Selection | Mapping[str, Any] | None) -> list[str]:
    """As the hlo2cpp program takes them."""
    flags = []
    for option, value in options.items():
        flag = f"--{option.replace('_', '-')}"
        if value is True:
            flags.append(flag)
        elif isinstance(value, Mapping):
            flags += [f"{flag}={name}={item}" for name, item in value.items()]
        elif value:
            flags += [f"{flag}={item}" for item in listed(value)]
    return flags


def _bounds(programs: Iterable[Program], options: Options) -> dict[str, int]:
    own: dict[str, int] = {}
    for program in programs:
        for name, most in program.bounds.items():
            if name not in options.sizes:
                own[name] = min(most, own.get(name, most))
    return {**own, **options.bounds}


def _wrap(instance: Instance, function: str, program: Program) -> Callable[..., Any]:
    run, returned = instance.runner(function), set(instance.result_names(function))
    kept = {i for i, name in enumerate(program.result_names) if name not in returned}
    if patterns := instance.patterns(function):
        run = _sparse.returning_matrices(run, patterns)
    if program.check:
        program.check(_passing_state(instance, program, _sparse.returning_arrays(run), kept))
        if instance.state:
            instance.on_state("reset", "*", RuntimeError)
        if instance.is_profiled:
            instance.reset_profile()
    return program.wrap(run, kept)


def _passing_state(instance: Instance, program: Program, run: Run, kept: set[int]) -> Run:
    """The function as its module has it, with the state among its arguments and results."""
    names = program.module.parameter_names()
    passed = [i for i in range(len(names)) if i not in program.weights]
    state_of = {result: names[argument] for argument, result in program.aliases.items()}

    def run_module(values: list[Any]) -> Arrays:
        given = dict(zip(passed, values, strict=True))
        for position in program.state:
            instance.write({names[position]: given.pop(position)})
        results = iter(run(list(given.values())))
        return [
            instance.read(state_of.get(i, name)) if i in kept else next(results)
            for i, name in enumerate(program.result_names)
        ]

    return run_module
