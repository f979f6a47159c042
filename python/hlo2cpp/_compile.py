"""Builds a module for this machine, and makes it callable."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from hlo2cpp._build import build
from hlo2cpp._call import Options, Selection, listed, merged
from hlo2cpp._library import Instance
from hlo2cpp._sources import load


def compile(
    fn: Any,
    /,
    *example_args: Any,
    freeze: Selection = (),
    donate: Selection = (),
    threads: int = 1,
    fast_math: bool = False,
    drop_callbacks: bool = False,
    ignore_attributes: str | Iterable[str] = (),
    kwargs: Mapping[str, Any] | None = None,
    **example_kwargs: Any,
) -> Callable[..., Any]:
    """Returns a function that runs the C++ generated for `fn`. Builds are cached on disk.

    It takes the arguments that are not frozen, nested and shaped as the examples, and returns
    NumPy arrays, nested as the results of `fn`.

    Args:
        fn: Anything that `export` takes, or the HLO module that it wrote.
        example_args: Pytrees of arrays, numbers or `jax.ShapeDtypeStruct`s.
        freeze: The names or positions of arguments whose values are fixed. Their arrays are copied
            and bound, so other values of the same shapes need no new build.
        donate: As for `export`. The function still writes to no argument.
        threads: How many threads work on a call. 0 is one per core.
        fast_math: Promises that no value is NaN or infinite, and that neither the sign of zero nor
            the last bit matters.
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
    # Without source lines, moving a function in its file does not miss the cache.
    options = Options("memory", source_lines=False, freeze=listed(freeze), donate=listed(donate))
    program = load(fn, example_args, merged(example_kwargs, kwargs), options)
    names = program.parameter_names() if program.weights else []
    weights = {names[position]: array for position, array in program.weights.items()}
    flags = [f"--bind={name}" for name in weights]
    flags += [f"--ignore-attribute={name}" for name in listed(ignore_attributes)]
    flags += ["--fast-math"] * bool(fast_math) + ["--drop-callbacks"] * bool(drop_callbacks)
    run = Instance(build(program.hlo, flags), weights, threads).run
    if program.check:
        program.check(run)
    return program.wrap(run)
