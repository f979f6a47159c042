"""PyTorch modules, which are tested here because PyTorch is too large for the quick tests."""

from pathlib import Path
from typing import Any

import hlo2cpp
import numpy as np
import pytest
import torch


class Tagger(torch.nn.Module):
    """Has tied weights, a buffer, a plain tensor, integer input and named results."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = torch.nn.Embedding(11, 6)
        self.norm = torch.nn.BatchNorm1d(6)
        self.head = torch.nn.Linear(6, 11)
        self.head.weight = self.embedding.weight
        self.register_buffer("shift", torch.arange(6.0), persistent=False)
        self.scale = torch.full((6,), 0.5)

    def forward(self, tokens: torch.Tensor) -> dict[str, Any]:
        logits = self.head(self.norm(self.embedding(tokens)) * self.scale + self.shift)
        return {"best": logits.argmax(-1), "logits": logits + torch.ones(11)}


def test_a_module_compiles() -> None:
    module, tokens = Tagger().eval(), torch.tensor([3, 1, 4])
    result, expected = hlo2cpp.compile(module, tokens)(tokens + 2), module(tokens + 2)
    np.testing.assert_allclose(result["logits"], expected["logits"].detach(), rtol=1e-5, atol=1e-5)
    np.testing.assert_array_equal(result["best"], expected["best"])


def test_a_module_exports_with_its_weights_frozen(tmp_path: Path) -> None:
    module, tokens = Tagger().eval(), torch.tensor([3, 1, 4])
    hlo2cpp.export(module, tokens, path=tmp_path / "tagger.hlo")
    with np.load(tmp_path / "tagger.npz") as saved:
        assert list(saved) == ["args/tokens", "results/best", "results/logits"]
        expected = module(tokens)["logits"].detach()
        np.testing.assert_allclose(saved["results/logits"], expected, rtol=1e-5, atol=1e-5)


def test_training_mode_is_refused() -> None:
    with pytest.raises(ValueError, match="training mode"):
        hlo2cpp.compile(Tagger(), torch.tensor([3]))
