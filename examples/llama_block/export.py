"""Writes llama_block.hlo, one small Llama 2 decoder layer, and prints what app.cc expects of it."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np

TOKENS, WIDTH, HEADS, HIDDEN = 32, 256, 4, 688
HEAD_WIDTH = WIDTH // HEADS


def rms_norm(x: jax.Array, scale: jax.Array) -> jax.Array:
    return x * jax.lax.rsqrt(jnp.mean(x * x, axis=-1, keepdims=True) + 1e-5) * scale


def rotate(x: jax.Array) -> jax.Array:
    """Applies rotary position embeddings to [token, head, feature]."""
    frequencies = 10_000.0 ** (-jnp.arange(0, HEAD_WIDTH, 2) / HEAD_WIDTH)
    angles = jnp.arange(TOKENS)[:, None, None] * frequencies
    cos, sin = jnp.cos(angles), jnp.sin(angles)
    low, high = jnp.split(x, 2, axis=-1)
    return jnp.concatenate([low * cos - high * sin, high * cos + low * sin], axis=-1)


def llama_block(
    x: jax.Array,
    attention_norm: jax.Array,
    query: jax.Array,
    key: jax.Array,
    value: jax.Array,
    output: jax.Array,
    feed_forward_norm: jax.Array,
    gate: jax.Array,
    up: jax.Array,
    down: jax.Array,
) -> jax.Array:
    normed = rms_norm(x, attention_norm)
    q, k, v = ((normed @ w).reshape(TOKENS, HEADS, HEAD_WIDTH) for w in (query, key, value))
    scores = jnp.einsum("qhd,khd->hqk", rotate(q), rotate(k)) / HEAD_WIDTH**0.5
    causal = jnp.where(jnp.tri(TOKENS, dtype=bool), scores, -jnp.inf)
    attended = jnp.einsum("hqk,khd->qhd", jax.nn.softmax(causal), v)
    x = x + attended.reshape(TOKENS, WIDTH) @ output

    normed = rms_norm(x, feed_forward_norm)
    return x + (jax.nn.silu(normed @ gate) * (normed @ up)) @ down


def noise(seed: int, scale: float, *shape: int) -> np.ndarray:
    """The same numbers as Noise in app.cc."""
    bits = (np.arange(np.prod(shape), dtype=np.uint32) + np.uint32(seed << 24)) * 0x9E3779B1
    bits = (bits ^ bits >> 15) * 0x85EBCA6B
    return (((bits >> 16) / 32768 - 1) * scale).astype(np.float32).reshape(shape)


if __name__ == "__main__":
    ones = np.ones(WIDTH, np.float32)
    arguments = [
        noise(0, 1, TOKENS, WIDTH),
        ones,
        *(noise(seed, 0.125, WIDTH, WIDTH) for seed in (1, 2, 3, 4)),
        ones,
        *(noise(seed, 0.125, WIDTH, HIDDEN) for seed in (5, 6)),
        noise(7, 0.0625, HIDDEN, WIDTH),
    ]
    text = jax.jit(llama_block).lower(*arguments).as_text("hlo")
    Path(__file__).with_name("llama_block.hlo").write_text(text.rstrip() + "\n")
    print(", ".join(f"{y:.5f}F" for y in jax.jit(llama_block)(*arguments)[-1, :6]))
