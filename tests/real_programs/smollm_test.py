"""Compares the chat program of examples/smollm with `transformers` and JAX. Downloads the model."""

import subprocess
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
import transformers
from safetensors.flax import load_file

from examples.smollm import export

ROOT = Path(__file__).resolve().parents[2]


def built(precision: str) -> Path:
    subprocess.run([ROOT / "tools/python.sh", "build-smollm", precision], check=True)
    return ROOT / "build/smollm" / precision


def output_of(*command: Path, given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, check=True, text=True).stdout


def test_the_published_checkpoint_replies_as_under_transformers() -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(export.MODEL)
    model = transformers.AutoModelForCausalLM.from_pretrained(export.MODEL, dtype=torch.float32)
    questions = ["What is the capital of France?", "Is 1234 more than 56?  Say yes or no, café."]
    messages, expected = [], ""
    for question in questions:
        messages.append({"role": "user", "content": question})
        inputs = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt"
        )
        (tokens,) = model.generate(**inputs, max_new_tokens=400, do_sample=False)
        reply = tokenizer.decode(tokens[inputs["input_ids"].shape[1] :], skip_special_tokens=True)
        messages.append({"role": "assistant", "content": reply})
        expected += reply + "\n"
    folder = built("bf16")
    assert output_of(folder / "chat", folder, given="\n".join(questions)) == expected


@pytest.mark.parametrize("precision", ["int8", "int4"])
def test_quantised_weights_give_the_perplexity_that_jax_does(precision, tmp_path) -> None:
    folder, text = built(precision), tmp_path / "text.txt"
    text.write_text((ROOT / "docs/architecture.md").read_text()[:2500])
    tokens = transformers.AutoTokenizer.from_pretrained(export.MODEL)(text.read_text())["input_ids"]
    assert 512 <= len(tokens) < 1024
    weights, prompt = load_file(folder / "model.safetensors"), jnp.array(tokens[:512])
    x, _ = jax.jit(export.attend)(weights, prompt, 0, jnp.zeros((30, 2, 3, 512, 64), jnp.float16))
    logits = export.linear(weights, export.EMBEDDING, export.rms_norm(weights, "model.norm", x))
    expected = np.exp(-jax.nn.log_softmax(logits)[np.arange(256, 511), prompt[257:]].mean())
    # A last bit can change how an activation rounds to 8 bits.
    assert float(output_of(folder / "measure", folder, text)) == pytest.approx(expected, rel=0.02)
