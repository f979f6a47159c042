"""Compares the program of examples/minilm with `transformers`. Downloads the model."""

import subprocess
from pathlib import Path

import numpy as np
import torch
import transformers

from examples.minilm import export

ROOT = Path(__file__).resolve().parents[2]

SENTENCES = [
    "",
    "Hello",
    "The kitten is having a nap on the sofa.",
    "In 1969, they'd said:  \"it's 3.14159!\"\tSo we'll see.",
    "Naïve CAFÉ—Ελλάδα, 東京, 한국어 and 🙂 are " + "un" * 60,
    *(" ".join((ROOT / "docs/architecture.md").read_text().split()[:n]) for n in (50, 170, 900)),
]


def test_one_build_embeds_sentences_of_any_length() -> None:
    subprocess.run([ROOT / "tools/python.sh", "minilm", "Hello"], check=True)
    folder = ROOT / "build/minilm"
    done = subprocess.run(
        [folder / "embed", folder],
        input="\n".join(SENTENCES).encode(),
        capture_output=True,
        check=True,
    )
    got = np.loadtxt(done.stdout.splitlines())

    # As the model's own page has it: one padded batch, and a mean over each mask.
    tokenizer = transformers.AutoTokenizer.from_pretrained(export.MODEL)
    batch = tokenizer(SENTENCES, padding=True, truncation=True, max_length=512, return_tensors="pt")
    with torch.no_grad():
        features = transformers.AutoModel.from_pretrained(export.MODEL)(**batch).last_hidden_state
    want = torch.nn.functional.normalize((features * batch["attention_mask"][..., None]).sum(1))
    lengths = batch["attention_mask"].sum(1)
    assert (lengths.min(), lengths.max()) == (2, 512)
    np.testing.assert_allclose(got, want, atol=1e-5)
