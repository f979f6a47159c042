"""Follows values through a traced function, without changing it."""

from typing import Any

# Their one result is their operand, as a key or as its bits.
_RETYPINGS = ("random_wrap", "random_unwrap")


def sources(jaxpr: Any) -> dict[int, Any]:
    """For the `id` of each variable that only passes on another, that other one."""
    found: dict[int, Any] = {}
    for equation in jaxpr.eqns:
        operands = [found.get(id(variable), variable) for variable in equation.invars]
        if equation.primitive.name in _RETYPINGS:
            found[id(equation.outvars[0])] = operands[0]
        elif equation.primitive.name in ("jit", "remat2", "checkpoint"):
            body = getattr(equation.params["jaxpr"], "jaxpr", equation.params["jaxpr"])
            for result, position in zip(equation.outvars, forwarded_inputs(body), strict=True):
                if position is not None:
                    found[id(result)] = operands[position]
    return found


def forwarded_inputs(jaxpr: Any) -> list[int | None]:
    """For each result, the position of the input that it is, if any."""
    found, positions = sources(jaxpr), {id(v): i for i, v in enumerate(jaxpr.invars)}
    return [positions.get(id(found.get(id(result), result))) for result in jaxpr.outvars]


def donated_inputs(jaxpr: Any) -> set[int]:
    """The positions of those that it donates to a `jit`, which JAX ignores within another."""
    found = sources(jaxpr)
    donated = {
        id(found.get(id(variable), variable))
        for equation in jaxpr.eqns
        for variable, is_donated in zip(
            equation.invars, equation.params.get("donated_invars", ()), strict=False
        )
        if is_donated
    }
    return {i for i, variable in enumerate(jaxpr.invars) if id(variable) in donated}
