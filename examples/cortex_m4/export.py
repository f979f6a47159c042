"""Writes network.hlo, its trained weights, and kalman.hlo.

The network tells the pitch of a noisy tone from 50 samples. The filter follows that as it glides.
"""

from itertools import pairwise
from pathlib import Path

import hlo2cpp
import jax
import jax.numpy as jnp

HERE = Path(__file__).parent
WIDTHS = 50, 100, 40, 25  # 10,000 weights, and 165 biases.
RATE, NOISE = 8000, 0.9
PITCHES = jnp.linspace(400, 2800, WIDTHS[-1])

Layers = list[dict[str, jax.Array]]


def logits(layers: Layers, sound: jax.Array) -> jax.Array:
    x = sound
    for layer in layers[:-1]:
        x = jax.nn.relu(x @ layer["w"] + layer["b"])
    return x @ layers[-1]["w"] + layers[-1]["b"]


def network(layers: Layers, sound: jax.Array) -> dict[str, jax.Array]:
    return {"chances": jax.nn.softmax(logits(layers, sound))}


def kalman(mean: jax.Array, covariance: jax.Array, chances: jax.Array) -> dict[str, jax.Array]:
    """The state is the pitch, and its change from block to block."""
    heard = chances @ PITCHES
    doubt = chances @ (PITCHES - heard) ** 2 + 40.0**2
    step = jnp.array([[1.0, 1.0], [0.0, 1.0]])
    mean = step @ mean
    covariance = step @ covariance @ step.T + jnp.diag(jnp.array([0.0, 0.25]))
    gain = covariance[:, 0] / (covariance[0, 0] + doubt)
    mean = mean + gain * (heard - mean[0])
    covariance = covariance - jnp.outer(gain, covariance[0])
    return {"mean": mean, "covariance": covariance, "heard": heard, "pitch": mean[0]}


def loss(layers: Layers, key: jax.Array) -> jax.Array:
    keys = jax.random.split(key, 3)
    pitch = jax.random.uniform(keys[0], (256, 1), minval=PITCHES[0], maxval=PITCHES[-1])
    turns = pitch / RATE * jnp.arange(WIDTHS[0]) + jax.random.uniform(keys[1], pitch.shape)
    sound = jnp.sin(2 * jnp.pi * turns) + NOISE * jax.random.normal(keys[2], turns.shape)
    wanted = jax.nn.relu(1 - abs(pitch - PITCHES) / (PITCHES[1] - PITCHES[0]))
    return -(wanted * jax.nn.log_softmax(logits(layers, sound))).sum(1).mean()


@jax.jit
def train(key: jax.Array) -> Layers:
    def descend(layers: Layers, key: jax.Array) -> tuple[Layers, None]:
        return jax.tree.map(lambda w, g: w - 0.1 * g, layers, jax.grad(loss)(layers, key)), None

    first = [
        {"w": jax.random.normal(jax.random.fold_in(key, m), (m, n)) / m**0.5, "b": jnp.zeros(n)}
        for m, n in pairwise(WIDTHS)
    ]
    layers: Layers = jax.lax.scan(descend, first, jax.random.split(key, 6000))[0]
    return layers


if __name__ == "__main__":
    layers, sound = train(jax.random.key(0)), jnp.zeros(WIDTHS[0])
    module, weights = HERE / "network.hlo", HERE / "network.safetensors"
    hlo2cpp.export(network, layers, sound, path=module, freeze="layers", weights_path=weights)
    start = jnp.array([1600.0, 0.0]), jnp.diag(jnp.array([1e6, 400.0]))
    state = "mean", "covariance"
    hlo2cpp.export(kalman, *start, jnp.zeros(WIDTHS[-1]), path=HERE / "kalman.hlo", state=state)
    for name in "network", "kalman":
        (HERE / f"{name}.npz").unlink()
