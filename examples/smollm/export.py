"""Downloads SmolLM2, and exports its two functions. Usage: export.py FOLDER bf16|int8|int4"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import jax.numpy as jnp
from huggingface_hub import hf_hub_download
from safetensors.flax import load_file, save_file

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PRECISIONS = ("bf16", "int8", "int4")
CONTEXT = 2048  # The most tokens of a conversation. The model allows 8192.
GROUP = 32  # The neighbours in a row that share a scale.
EMBEDDING = "model.embed_tokens"

Weights = dict[str, jax.Array]


def to_int8(matrix: jax.Array, scale_type: Any = jnp.float16) -> tuple[jax.Array, jax.Array]:
    """With a scale for each group that takes its largest magnitude to 127."""
    groups = matrix.reshape(matrix.shape[0], -1, GROUP)
    scales = (jnp.abs(groups).max(-1, keepdims=True) / 127).astype(scale_type)
    return jnp.round(groups / jnp.where(scales == 0, 1, scales)).astype(jnp.int8), scales[..., 0]


def to_int4(matrix: jax.Array) -> tuple[jax.Array, jax.Array]:
    """Two to a byte, with a scale for each group that takes its largest magnitude to -8."""
    groups = matrix.reshape(len(matrix), -1, GROUP)
    largest = jnp.take_along_axis(groups, jnp.abs(groups).argmax(-1, keepdims=True), -1)
    scales = (largest / -8).astype(jnp.float16)
    nibbles = jnp.clip(jnp.round(groups / jnp.where(scales == 0, 1, scales)) + 8, 0, 15)
    low, high = jnp.split(nibbles.astype(jnp.uint8), 2, -1)
    return low | high << 4, scales[..., 0]


def quantise(weights: Weights, precision: str) -> Weights:
    result = dict(weights)
    for name, array in weights.items():
        if array.ndim == 2:
            # The embedding also scores the tokens, where its errors matter most.
            stem = name.removesuffix(".weight")
            convert = to_int8 if precision == "int8" or stem == EMBEDDING else to_int4
            result[name], result[f"{stem}.scales"] = convert(array.astype(jnp.float32))
    return result


def widen(stored: jax.Array, scales: jax.Array | None) -> jax.Array:
    """To f32, as far as the module says. hlo2cpp never stores a matrix so."""
    if stored.dtype == jnp.uint8:
        stored = jnp.concatenate([stored & 15, stored >> 4], -1).astype(jnp.int8) - 8
    wide = stored.astype(jnp.float32)
    return wide if scales is None else (wide * scales[..., None]).reshape(wide.shape[0], -1)


def linear(weights: Weights, name: str, x: jax.Array) -> jax.Array:
    scales = weights.get(f"{name}.scales")
    if scales is not None:  # Integers on both sides multiply twice as fast.
        x = widen(*to_int8(x, jnp.float32))
    return x @ widen(weights[f"{name}.weight"], scales).T


def rms_norm(weights: Weights, name: str, x: jax.Array) -> jax.Array:
    return x * jax.lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-5) * weights[f"{name}.weight"]


def rotate(x: jax.Array, positions: jax.Array) -> jax.Array:
    """Rotary position embedding, of [token, head, :]."""
    half = x.shape[-1] // 2
    angles = positions[:, None, None] * 1e5 ** (-jnp.arange(half) / half)
    turned = jnp.concatenate([-x[..., half:], x[..., :half]], -1)
    return x * jnp.tile(jnp.cos(angles), 2) + turned * jnp.tile(jnp.sin(angles), 2)


def attend(weights: Weights, tokens: jax.Array, position: jax.Array, cache: jax.Array) -> Any:
    """The tokens' features, and the cache: [layer, key or value, head, position, :]."""
    layers, _, heads, context, depth = cache.shape
    length = tokens.size
    positions = position + jnp.arange(length)
    is_visible = jnp.arange(context) <= positions[:, None]
    scales = weights.get(f"{EMBEDDING}.scales")
    x = widen(weights[f"{EMBEDDING}.weight"][tokens], None if scales is None else scales[tokens])
    for layer in range(layers):
        block = f"model.layers.{layer}"
        normal = rms_norm(weights, f"{block}.input_layernorm", x)
        q, k, v = (
            linear(weights, f"{block}.self_attn.{each}_proj", normal).reshape(length, -1, depth)
            for each in "qkv"
        )
        rows = jnp.stack([rotate(k, positions), v]).transpose(0, 2, 1, 3).astype(cache.dtype)
        cache = jax.lax.dynamic_update_slice(cache, rows[None], (layer, 0, 0, position, 0))
        keys, values = cache[layer].astype(jnp.float32)
        queries = rotate(q, positions).reshape(length, heads, -1, depth).transpose(1, 2, 0, 3)
        scores = jnp.einsum("hgtd,hpd->hgtp", queries, keys) * depth**-0.5
        attention = jax.nn.softmax(jnp.where(is_visible, scores, -1e30))
        attended = jnp.einsum("hgtp,hpd->hgtd", attention, values).transpose(2, 0, 1, 3)
        x += linear(weights, f"{block}.self_attn.o_proj", attended.reshape(x.shape))

        normal = rms_norm(weights, f"{block}.post_attention_layernorm", x)
        gate, up = (linear(weights, f"{block}.mlp.{each}_proj", normal) for each in ("gate", "up"))
        x += linear(weights, f"{block}.mlp.down_proj", jax.nn.silu(gate) * up)
    return x, cache


def prefill(weights: Weights, tokens: jax.Array, position: jax.Array, cache: jax.Array) -> Any:
    """Reads a prompt of any length."""
    return {"cache": attend(weights, tokens, position, cache)[1]}


def decode(weights: Weights, token: jax.Array, position: jax.Array, cache: jax.Array) -> Any:
    """Reads one token, and scores each that could follow."""
    x, cache = attend(weights, jnp.reshape(token, 1), position, cache)
    normal = rms_norm(weights, "model.norm", x)
    return {"cache": cache, "logits": linear(weights, EMBEDDING, normal)[0]}


def read_json(name: str) -> Any:
    return json.loads(Path(hf_hub_download(MODEL, name)).read_text("utf-8"))


def export(folder: Path, precision: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(hf_hub_download(MODEL, "merges.txt"), folder / "merges.txt")
    ids = read_json("vocab.json")
    (folder / "vocabulary.txt").write_text("\n".join(sorted(ids, key=ids.get)), "utf-8")

    published = hf_hub_download(MODEL, "model.safetensors")
    weights = load_file(published)
    if precision == "bf16":
        shutil.copyfile(published, folder / "model.safetensors")
    else:
        weights = quantise(weights, precision)
        save_file(dict(weights), folder / "model.safetensors")

    config = read_json("config.json")
    depth = config["hidden_size"] // config["num_attention_heads"]
    sizes = config["num_hidden_layers"], 2, config["num_key_value_heads"], CONTEXT, depth
    cache = jax.ShapeDtypeStruct(sizes, jnp.float16)
    shapes = {name: jax.ShapeDtypeStruct(each.shape, each.dtype) for name, each in weights.items()}
    length = jax.export.symbolic_shape("length", constraints=[f"length <= {CONTEXT}"])
    functions = {
        "prefill": (prefill, shapes, jax.ShapeDtypeStruct(length, jnp.int32), 0, cache),
        "decode": (decode, shapes, 0, 0, cache),
    }
    hlo2cpp.export(functions, path=folder)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[2] not in PRECISIONS:
        sys.exit(__doc__)
    export(Path(sys.argv[1]), sys.argv[2])
