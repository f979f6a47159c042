"""PyTorch's branches and loops, whose arguments include graphs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import torch
from jax import Array, lax

from hlo2cpp._aten.op import cast, require

Arrays = Sequence[Array]


@dataclass(frozen=True)
class Body:
    """A graph as a function."""

    run: Callable[..., Any]  # Of a key and the graph's inputs.
    key: Array | None  # None unless it draws random numbers.

    def __call__(self, *inputs: Any, step: Array | int = 0) -> Any:
        return self.run(None if self.key is None else jax.random.fold_in(self.key, step), *inputs)


def _truth(predicate: Any) -> Array:
    return cast(jax.tree.leaves(predicate)[0], bool).reshape(())


def cond(predicate: Any, if_true: Body, if_false: Body, operands: Arrays) -> Arrays:
    return lax.cond(_truth(predicate), lambda: if_true(*operands), lambda: if_false(*operands))


def while_loop(condition: Body, body: Body, initial: Arrays, invariants: Arrays) -> Arrays:
    def goes_on(state: Arrays) -> Array:
        return _truth(condition(*state[1:], *invariants, step=state[0]))

    def advance(state: Arrays) -> Arrays:
        return [state[0] + 1, *body(*state[1:], *invariants, step=state[0])]

    return lax.while_loop(goes_on, advance, [jnp.uint32(0), *initial])[1:]


def scan(body: Body, initial: Arrays, xs: Arrays, invariants: Arrays) -> Arrays:
    def advance(state: Arrays, slices: Arrays) -> tuple[Arrays, Arrays]:
        results = body(*state[1:], *slices, *invariants, step=state[0])
        return [state[0] + 1, *results[: len(initial)]], results[len(initial) :]

    final, stacked = lax.scan(advance, [jnp.uint32(0), *initial], list(xs))
    return [*final[1:], *stacked]


def associative_scan(combine: Body, xs: Arrays, invariants: Arrays) -> Arrays:
    """In order, which on a CPU is less work than a tree."""
    require(combine.key is None, "drawing random numbers in it")

    def advance(total: Arrays, slices: Arrays) -> tuple[Arrays, Arrays]:
        total = list(combine(*total, *slices, *invariants))
        return total, total

    _, rest = lax.scan(advance, [x[0] for x in xs], [x[1:] for x in xs])
    return [jnp.concatenate([x[:1], totals]) for x, totals in zip(xs, rest, strict=True)]


_HIGHER_ORDER = torch.ops.higher_order

OPS: dict[Any, Callable[..., Any]] = {
    _HIGHER_ORDER.associative_scan: associative_scan,
    _HIGHER_ORDER.cond: cond,
    _HIGHER_ORDER.map_impl: lambda body, xs, invariants: scan(body, [], xs, invariants),
    _HIGHER_ORDER.scan: scan,
    _HIGHER_ORDER.while_loop: while_loop,
}
