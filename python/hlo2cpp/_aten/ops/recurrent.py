"""`nn.RNN`, `nn.GRU` and `nn.LSTM`, as a loop for each layer and direction."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from hlo2cpp._aten.op import Entry, Op, Table, cast, require
from hlo2cpp._aten.ops.products import linear

State = Sequence[Array]  # The hidden state, and then an LSTM's cell.
# From the input's and the hidden state's shares of the gates, and the state, to the next state.
Cell = Callable[[Array, Array, State], State]


class _Weights(NamedTuple):
    input: Array
    hidden: Array
    input_bias: Array | None = None
    hidden_bias: Array | None = None
    projection: Array | None = None


def _gru(from_input: Array, from_hidden: Array, state: State) -> State:
    (xr, xz, xn), (hr, hz, hn) = jnp.split(from_input, 3, -1), jnp.split(from_hidden, 3, -1)
    new = lax.tanh(xn + lax.logistic(xr + hr) * hn)
    return [new + lax.logistic(xz + hz) * (state[0] - new)]


def _lstm(from_input: Array, from_hidden: Array, state: State) -> State:
    i, f, g, o = jnp.split(from_input + from_hidden, 4, -1)
    cell = lax.logistic(f) * state[1] + lax.logistic(i) * lax.tanh(g)
    return [lax.logistic(o) * lax.tanh(cell), cell]


def _sweep(cell: Cell, x: Array, state: State, w: _Weights, reverse: bool) -> tuple[State, Array]:
    def step(state: State, from_input: Array) -> tuple[State, Array]:
        from_hidden = linear(state[0], w.hidden, w.hidden_bias)
        state = [cast(part, x.dtype) for part in cell(from_input, from_hidden, state)]
        if w.projection is not None:
            state[0] = cast(linear(state[0], w.projection), x.dtype)
        return state, state[0]

    # The inputs of all the steps are one product, outside the loop.
    return lax.scan(step, state, linear(x, w.input, w.input_bias), reverse=reverse)


def _layers(cell: Cell) -> Entry:
    def entry(
        op: Op,
        x: Array,
        initial: Array | State,
        parameters: Sequence[Array],
        has_biases: bool,
        layers: int,
        dropout: float,
        training: bool,
        bidirectional: bool,
        batch_first: bool,
    ) -> list[Array]:
        require(not (training and dropout), "dropout between recurrent layers")
        initial = initial if isinstance(initial, Sequence) else [initial]
        directions = 2 if bidirectional else 1
        count = len(parameters) // (layers * directions)
        x, finals = x.swapaxes(0, 1) if batch_first else x, []
        for layer in range(layers):
            outputs = []
            for direction in range(directions):
                i = layer * directions + direction
                own = parameters[i * count : (i + 1) * count]
                weights = _Weights(*(own if has_biases else [*own[:2], None, None, *own[2:]]))
                final, output = _sweep(cell, x, [s[i] for s in initial], weights, direction == 1)
                finals.append(final)
                outputs.append(output)
            x = jnp.concatenate(outputs, -1)
        return [x.swapaxes(0, 1) if batch_first else x, *map(jnp.stack, zip(*finals, strict=True))]

    return entry


OPS: Table = {
    "rnn_tanh.input": _layers(lambda x, h, state: [lax.tanh(x + h)]),
    "rnn_relu.input": _layers(lambda x, h, state: [jnp.maximum(x + h, 0)]),
    "gru.input": _layers(_gru),
    "lstm.input": _layers(_lstm),
}
