"""Published PyTorch models, as their libraries load them, against eager PyTorch. Downloads six."""

import os
import subprocess

import hlo2cpp
import huggingface_hub
import numpy as np
import pytest
import torch

from tests.real_programs import programs


def first(result):
    return result if isinstance(result, np.ndarray | torch.Tensor) else result[0]


@pytest.mark.parametrize(
    "name", ["resnet", "vit", "minilm", "distilgpt2", "t5_encoder", "whisper_encoder"]
)
def test_a_model_matches_eager(name):
    model, (example, *rest) = getattr(programs, name)()
    compiled = hlo2cpp.compile(model, example, *rest)
    other = example.flip(-1)  # `compile` has checked the example itself.
    with torch.no_grad():
        got, want = compiled(other, *rest), model(other, *rest)
    assert type(got) is (np.ndarray if torch.is_tensor(want) else type(want))
    scale = first(want).abs().max().item()
    np.testing.assert_allclose(first(got), first(want), rtol=1e-4, atol=1e-4 * scale)


@pytest.mark.parametrize(
    ("name", "repository"),
    [
        ("resnet", "timm/resnet18.a1_in1k"),  # It counts its batches, in int64.
        ("minilm", "sentence-transformers/all-MiniLM-L6-v2"),  # It has a buffer that is now gone.
    ],
)
def test_a_checkpoint_gives_the_weights_as_it_is_published(tmp_path, name, repository):
    model, args = getattr(programs, name)()
    hlo2cpp.export(model, *args, path=tmp_path / "m.hlo", weights_path=tmp_path / "m.safetensors")
    checkpoint = huggingface_hub.hf_hub_download(repository, "model.safetensors")
    program = os.environ.get("HLO2CPP_EXECUTABLE", "hlo2cpp")
    command = [program, "m.hlo", "--weights", checkpoint, "-o", "m.cc"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert "M_ARG_WEIGHTS" not in (tmp_path / "m.h").read_text()
    with torch.no_grad():
        want = first(model(*args)).numpy()
    got = hlo2cpp.compile(tmp_path / "m.hlo", bind="weights*", weights_path=checkpoint)(*args)
    np.testing.assert_allclose(first(got), want, rtol=1e-4, atol=1e-4 * np.abs(want).max())
