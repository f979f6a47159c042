"""PyTorch models as libraries with state."""

import re
from pathlib import Path

import hlo2cpp
import numpy as np
import pytest
import torch
import transformers
from torch import nn

ROOT = Path(__file__).parents[2]
X = torch.tensor([1.0, 2, 4])


class Meter(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Linear(3, 3)
        self.register_buffer("level", torch.ones(3))
        self.peak = torch.zeros(())

    def forward(self, x):
        self.level = 0.5 * self.level + x
        self.peak = torch.maximum(self.peak, x.max())

    def read(self):
        return self.scale(self.level) * self.peak

    def clear(self):
        self.peak = torch.ones(())

    def above(self, level):
        return self.level - level


def test_what_one_method_changes_is_state_for_all():
    meter = Meter().eval()
    model = hlo2cpp.compile({"feed": (meter, X), "read": meter.read, "clear": meter.clear})
    assert set(model.state) == {"level", "peak"}
    for name, args in ("feed", [X]), ("feed", [X + 1]), ("clear", []):
        assert getattr(model, name)(*args) is None
        with torch.no_grad():
            (meter if name == "feed" else meter.clear)(*args)
            np.testing.assert_allclose(model.read(), meter.read(), rtol=1e-5)


def test_a_name_alone_does_not_make_two_arrays_one_state():
    meter = Meter().eval()
    model = hlo2cpp.compile({"feed": (meter, X), "above": (meter.above, X)})
    model.feed(X)
    assert set(model.state) == {"level", "peak"} and model.above(X).tolist() == [0.5] * 3
    with pytest.raises(ValueError, match="is one array in 'left' and another in 'right'"):
        hlo2cpp.compile({"left": (meter, X), "right": (Meter().eval(), X)})
    with pytest.raises(ValueError, match="'level' is one array in 'feed' and another in 'twice'"):
        hlo2cpp.compile({"feed": (meter, X), "twice": (lambda level: 2 * level, X.numpy())})


def test_state_that_forward_takes_and_returns_can_be_kept():
    cell = nn.GRUCell(3, 3).eval()
    model = hlo2cpp.compile(lambda x, h: (cell(x, h), h.sum()), X, X, state="h")
    model(X)
    with torch.no_grad():
        np.testing.assert_allclose(model(X), cell(X, X).sum(), rtol=1e-5)


def test_the_recipe_for_a_static_cache_chooses_the_tokens_of_generate():
    page = (ROOT / "docs/pytorch.md").read_text()
    (recipe,) = [
        code for code in re.findall(r"```python\n(.*?)```", page, re.S) if "StaticCache" in code
    ]
    config = transformers.LlamaConfig(
        vocab_size=97,
        hidden_size=32,
        intermediate_size=48,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.5,
        eos_token_id=None,
    )
    model, prompt = transformers.LlamaForCausalLM(config).eval(), torch.tensor([[5, 17, 3, 60, 8]])
    expected = model.generate(prompt, max_new_tokens=11, do_sample=False)[0, 5:].tolist()
    names = dict(hlo2cpp=hlo2cpp, np=np, torch=torch, transformers=transformers)
    exec(recipe, scope := {**names, "model": model, "prompt": prompt})
    assert scope["tokens"] == expected and len(set(expected)) > 3
    scope["fast"].reset_state()
    assert scope["fast"].prefill(prompt).argmax() == expected[0]
    for length in 1, 12:
        scope["fast"].reset_state()
        text = torch.tensor([[*prompt[0], *expected][:length]])
        want = model(text).logits[0, -1].detach()
        np.testing.assert_allclose(scope["fast"].prefill(text), want, rtol=1e-3, atol=1e-3)
