"""Compares programs from other projects with their own frameworks. Downloads a model."""

import math
import re
import subprocess
from pathlib import Path

import hlo2cpp
import jax
import numpy as np
import pytest
import transformers

from tests.real_programs import programs

ROOT = Path(__file__).resolve().parents[2]


def test_diffrax_takes_the_same_steps() -> None:
    with jax.enable_x64(True):
        solve, args = programs.three_bodies()
        expected, result = jax.jit(solve)(*args), hlo2cpp.compile(solve, *args)(*args)
    assert result["steps"] == expected["steps"] > 100
    # The solver's own tolerance.
    np.testing.assert_allclose(result["positions"], expected["positions"], rtol=1e-8, atol=1e-8)


def test_mjx_steps_a_humanoid_through_its_contacts() -> None:
    step, (qpos, qvel, *rest) = programs.humanoid()
    reference, compiled = jax.jit(step), hlo2cpp.compile(step, qpos, qvel, *rest)
    forces = []
    for _ in range(20):
        expected, result = reference(qpos, qvel, *rest), compiled(qpos, qvel, *rest)
        # What MJX's tests allow between it and MuJoCo.
        for name, limit in ("qpos", 1e-4), ("qvel", 5e-3):
            np.testing.assert_allclose(result[name], expected[name], rtol=limit, atol=limit)
        qpos, qvel = result["qpos"], result["qvel"]
        forces.append(result["contact_force"][2])
    assert max(forces) > 100  # The floor bears the body.


@pytest.fixture(scope="module")
def gpt2() -> Path:
    subprocess.run([ROOT / "tools/python.sh", "gpt2", "Hello", "1"], check=True)
    return ROOT / "build/gpt2"


@pytest.mark.parametrize(
    "prompt",
    [
        "Once upon a time, there was a",
        "In 1969, they'd said:  \"it's 3.14159!\"\n\n\tSo we'll",
        "Hello",
        "Hello there",
        "A long prompt is read in one call, like a short one. " * 12,
        "Naïve café—Ελλάδα, 東京 and 🙂 are",
    ],
)
def test_gpt2_chooses_the_tokens_of_transformers(gpt2: Path, prompt: str) -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained("distilbert/distilgpt2")
    model = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
    inputs = tokenizer(prompt, return_tensors="pt")
    (expected,) = model.generate(**inputs, max_new_tokens=64, do_sample=False).tolist()
    generated = programs.generate_in_cpp(gpt2, prompt, count=64, threads=0)
    assert generated.tokens == expected
    assert generated.text == tokenizer.decode(expected, skip_special_tokens=True) + "\n"


def test_gpt2_holds_one_copy_of_its_weights(gpt2: Path) -> None:
    with open(gpt2 / "decode.hlo") as module:
        dims = re.search(r"cache\S* = f32\[([\d,]+)\]\S* parameter", module.read())
    assert dims
    needed = (gpt2 / "gpt2.safetensors").stat().st_size + 4 * math.prod(
        map(int, dims[1].split(","))
    )
    # Through another program, since a child's peak starts as that of the process that forks it.
    command: list[str | Path] = [
        "/usr/bin/time",
        "-f",
        "%M",
        gpt2 / "generate",
        gpt2,
        "Once upon a time " * 20,
    ]
    said = subprocess.run(command, capture_output=True, check=True, text=True).stderr
    assert needed < 1024 * int(said.split()[-1]) < 1.15 * needed
