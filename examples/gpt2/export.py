"""Downloads DistilGPT2, and exports its two functions and its weights. Usage: export.py FOLDER"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import hlo2cpp
import jax
import jax.numpy as jnp
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

MODEL = "distilbert/distilgpt2"
CONTEXT = 256  # The most tokens of prompt and continuation together. The model allows 1024.

Weights = dict[str, jax.Array]


def linear(weights: Weights, name: str, x: jax.Array) -> jax.Array:
    return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]


def layer_norm(weights: Weights, name: str, x: jax.Array) -> jax.Array:
    normal = (x - x.mean(-1, keepdims=True)) * jax.lax.rsqrt(x.var(-1, keepdims=True) + 1e-5)
    return normal * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def attend(weights: Weights, tokens: jax.Array, position: jax.Array, cache: jax.Array) -> Any:
    """The tokens' features, and the cache: [layer, key or value, head, position, :]."""
    layers, _, heads, context, depth = cache.shape
    positions = position + jnp.arange(tokens.size)
    is_visible = jnp.arange(context) <= positions[:, None]
    x = weights["transformer.wte.weight"][tokens] + weights["transformer.wpe.weight"][positions]
    for layer in range(layers):
        block = f"transformer.h.{layer}"
        normal = layer_norm(weights, f"{block}.ln_1", x)
        projected = linear(weights, f"{block}.attn.c_attn", normal).reshape(-1, 3, heads, depth)
        rows = projected[:, 1:].transpose(1, 2, 0, 3)
        cache = jax.lax.dynamic_update_slice(cache, rows[None], (layer, 0, 0, position, 0))
        scores = jnp.einsum("thd,hpd->htp", projected[:, 0], cache[layer, 0]) * depth**-0.5
        attention = jax.nn.softmax(jnp.where(is_visible, scores, -jnp.inf))
        attended = jnp.einsum("htp,hpd->thd", attention, cache[layer, 1])
        x += linear(weights, f"{block}.attn.c_proj", attended.reshape(x.shape))

        hidden = linear(weights, f"{block}.mlp.c_fc", layer_norm(weights, f"{block}.ln_2", x))
        x += linear(weights, f"{block}.mlp.c_proj", jax.nn.gelu(hidden))
    return x, cache


def prefill(weights: Weights, tokens: jax.Array, position: jax.Array, cache: jax.Array) -> Any:
    """Reads a prompt of any length."""
    return {"cache": attend(weights, tokens, position, cache)[1]}


def decode(weights: Weights, token: jax.Array, position: jax.Array, cache: jax.Array) -> Any:
    """Reads one token, and scores each that could follow."""
    x, cache = attend(weights, jnp.reshape(token, 1), position, cache)
    normal = layer_norm(weights, "transformer.ln_f", x[0])
    return {"cache": cache, "logits": weights["transformer.wte.weight"] @ normal}


def download() -> tuple[Weights, jax.Array]:
    """The weights, under their names in the published file, and an empty cache."""
    config = json.loads(Path(hf_hub_download(MODEL, "config.json")).read_text())
    tensors = load_file(hf_hub_download(MODEL, "model.safetensors"))
    weights = {name: array for name, array in tensors.items() if not name.endswith(".attn.bias")}
    heads = config["n_head"]
    return weights, jnp.zeros((config["n_layer"], 2, heads, CONTEXT, config["n_embd"] // heads))


def export(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(hf_hub_download(MODEL, "merges.txt"), folder / "merges.txt")
    ids = json.loads(Path(hf_hub_download(MODEL, "vocab.json")).read_text("utf-8"))
    (folder / "vocabulary.txt").write_text("\n".join(sorted(ids, key=ids.get)), "utf-8")
    weights, cache = download()
    empty = jax.ShapeDtypeStruct(cache.shape, cache.dtype)
    length = jax.export.symbolic_shape("length", constraints=[f"length <= {CONTEXT}"])
    functions = {
        "prefill": (prefill, weights, jax.ShapeDtypeStruct(length, jnp.int32), 0, empty),
        "decode": (decode, weights, 0, 0, empty),
    }
    weights_path = folder / "gpt2.safetensors"
    hlo2cpp.export(functions, path=folder, freeze="weights", weights_path=weights_path)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    export(Path(sys.argv[1]))
