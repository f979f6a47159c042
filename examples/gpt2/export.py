"""Downloads DistilGPT2, and writes its decode step to FOLDER/gpt2.hlo. Usage: export.py FOLDER"""

import json
import shutil
import sys
from functools import partial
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
    normal = (x - x.mean()) * jax.lax.rsqrt(x.var() + 1e-5)
    return normal * weights[f"{name}.weight"] + weights[f"{name}.bias"]


# Donating the cache lets its result share its buffer, so a step writes only the new rows.
@partial(jax.jit, donate_argnames="cache")
def decode(weights: Weights, token: jax.Array, position: jax.Array, cache: jax.Array) -> Any:
    """Scores each token that could follow. `cache` is [layer, key or value, head, position, :]."""
    layers, _, heads, context, depth = cache.shape
    embedding = weights["transformer.wte.weight"]
    x = embedding[token] + weights["transformer.wpe.weight"][position]
    for layer in range(layers):
        block = f"transformer.h.{layer}"
        normal = layer_norm(weights, f"{block}.ln_1", x)
        projected = linear(weights, f"{block}.attn.c_attn", normal).reshape(3, heads, depth)
        rows = projected[None, 1:, :, None]
        cache = jax.lax.dynamic_update_slice(cache, rows, (layer, 0, 0, position, 0))
        scores = jnp.einsum("hd,hpd->hp", projected[0], cache[layer, 0]) * depth**-0.5
        attention = jax.nn.softmax(jnp.where(jnp.arange(context) <= position, scores, -jnp.inf))
        attended = jnp.einsum("hp,hpd->hd", attention, cache[layer, 1])
        x += linear(weights, f"{block}.attn.c_proj", attended.ravel())

        hidden = linear(weights, f"{block}.mlp.c_fc", layer_norm(weights, f"{block}.ln_2", x))
        x += linear(weights, f"{block}.mlp.c_proj", jax.nn.gelu(hidden))
    return {"cache": cache, "logits": embedding @ layer_norm(weights, "transformer.ln_f", x)}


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
    weights, cache = download()
    hlo2cpp.export(
        decode,
        *(weights, 0, 0, jax.ShapeDtypeStruct(cache.shape, cache.dtype)),
        path=folder / "gpt2.hlo",
        freeze="weights",
        weights_path=folder / "gpt2.safetensors",
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    export(Path(sys.argv[1]))
