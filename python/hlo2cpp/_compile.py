"""Builds a module for this machine, and makes it callable."""

from collections.abc import Callable, Iterable
from typing import Any

from hlo2cpp._build import build
from hlo2cpp._library import Instance
from hlo2cpp._sources import load


def compile(
    fn: Any,
    /,
    *example_args: Any,
    freeze: str | int | Iterable[str | int] = (),
    threads: int = 1,
) -> Callable[..., Any]:
    """Returns a function that runs the C++ generated for `fn`. Builds are cached on disk.

    It takes the arguments that are not frozen, nested and shaped as the examples, and returns
    NumPy arrays, nested as the results of `fn`.

    Args:
        fn: Anything that `export` takes, or the HLO module that it wrote.
        example_args: Pytrees of arrays, numbers or `jax.ShapeDtypeStruct`s.
        freeze: The names or positions of arguments whose values are fixed. Their arrays are copied
            and bound, so other values of the same shapes need no new build.
        threads: How many threads work on a call. 0 is one per core.

    Raises:
        CompileError: If the module is not supported, or the C++ cannot be built.
    """
    if not isinstance(threads, int) or not 0 <= threads < 2**31:
        raise ValueError(f"threads must be a count, or 0 for one per core, not {threads!r}")
    # Without source lines, moving a function in its file does not miss the cache.
    program = load(fn, example_args, freeze, embed_weights=False, source_lines=False)
    names = program.parameter_names() if program.weights else []
    weights = {names[position]: array for position, array in program.weights.items()}
    library = build(program.hlo, [f"--bind={name}" for name in weights])
    run = Instance(library, weights, threads).run
    flatten, unflatten = program.flatten, program.unflatten

    def compiled(*args: Any) -> Any:
        return unflatten(run(flatten(args)))

    return compiled
