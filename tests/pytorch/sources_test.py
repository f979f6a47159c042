"""The kinds of model, argument and result that are taken, and the names that they get."""

import collections
import dataclasses
import functools
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hlo2cpp
import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file, save_model
from torch import nn

X = torch.linspace(-1, 2, 12).reshape(4, 3)
TOKENS = torch.tensor([3, 1, 4])


class Tagger(nn.Module):
    """Has tied weights, a count of batches, a buffer that is not saved, and a plain tensor."""

    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(11, 6)
        self.norm = nn.BatchNorm1d(6)
        self.head = nn.Linear(6, 11)
        self.head.weight = self.words.weight
        self.register_buffer("shift", torch.arange(6.0), persistent=False)
        self.scale = torch.full((6,), 0.5)

    def encode(self, tokens):
        return self.norm(self.words(tokens)) * self.scale + self.shift

    def forward(self, tokens, *, bias=None, count=2):
        logits = self.head(self.encode(tokens)) + (0 if bias is None else bias)
        return {"top": logits.topk(count), "logits": logits, "total": tokens.sum().item()}


@dataclasses.dataclass(frozen=True)
class Reading:
    value: torch.Tensor
    unit: str


def test_a_compiled_module_is_called_as_the_module_is():
    module, bias = Tagger().eval(), torch.arange(11.0)
    compiled = hlo2cpp.compile(module, TOKENS, bias=bias, count=3)
    got = compiled((TOKENS + 2).numpy(), count=3, bias=-bias)
    with torch.no_grad():
        want = module(TOKENS + 2, bias=-bias, count=3)
    assert list(got) == list(want) and got["total"] == 14
    np.testing.assert_allclose(got["logits"], want["logits"], rtol=1e-5, atol=1e-5)
    np.testing.assert_array_equal(got["top"].indices, want["top"].indices.numpy(), strict=True)
    with pytest.raises(ValueError, match="'count' was compiled as 3, not 2"):
        compiled(TOKENS, bias=bias, count=2)
    with pytest.raises(TypeError, match="keyword arguments"):
        compiled(TOKENS, bias, 3)


def test_the_stored_results_are_those_of_eager(export, program):
    module = Tagger().eval()
    exported = export(module, TOKENS)
    assert list(exported.args) == ["tokens"]
    assert list(exported.results) == ["logits", "top_values", "top_indices", "total"]
    with torch.no_grad():
        np.testing.assert_array_equal(exported.results["logits"], module(TOKENS)["logits"])
    program("verify", "m.hlo")


def test_64_bits_are_kept(export):
    exported = export(lambda n, x: (n * 1_000_003, x + 1e-12), torch.tensor([2**33]), X.double())
    assert [array.dtype for array in exported.results.values()] == [np.int64, np.float64]


def test_python_numbers_can_be_results(export):
    exported = export(lambda x: (x.mean().item(), x.shape[0], None, "done"), X)
    assert [result.tolist() for result in exported.results.values()] == [X.mean().item(), 4]


def test_objects_are_taken_apart(export):
    def double(readings):
        return Reading(readings["a"].value + readings["b"][0], readings["a"].unit)

    exported = export(double, {"b": [X], "a": Reading(X, "m")})
    assert [*exported.args, *exported.results] == ["readings_a_value", "readings_b_0", "value"]


def test_no_tensor_of_a_result_is_too_deep_to_find(export):
    class Box:
        __slots__ = ("inner", "log")

        def __init__(self, inner):
            self.inner, self.log = inner, logging.getLogger("box")

    exported = export(lambda x: Box(Box(Box(Box(collections.deque([-x]))))), X)
    assert list(exported.results) == ["inner_inner_inner_inner_0"]


def test_one_example_may_stand_for_two_arguments(export):
    assert re.search(r"subtract\(a\.\d+, b\.\d+\)", export(lambda a, b: a - b, X, X).text)


def test_an_argument_can_be_frozen_or_donated(export):
    exported = export(
        lambda w, x, h: {"h": h * w, "x": x + h}, X, X, X, freeze="w", donate=[1, "h"]
    )
    assert list(exported.args) == ["x", "h"] and exported.aliases == {"x": "x", "h": "h"}


def test_methods_and_closures_bring_their_modules(export):
    tagger = Tagger().eval()
    for source, name in [
        (tagger.encode, "words.weight"),
        (functools.partial(Tagger.encode, tagger), "args.0.words.weight"),
        (lambda tokens: tagger.encode(tokens), "tagger.words.weight"),
    ]:
        export(source, TOKENS, weights_path="m.safetensors")
        assert name in load_file("m.safetensors")


@pytest.mark.filterwarnings("ignore:the program's dynamic sizes")
def test_an_exported_program_takes_the_sizes_of_the_examples(export):
    module = Tagger().eval()
    sizes = {"tokens": {0: torch.export.Dim("n")}, "bias": None}
    saved = torch.export.export(module, (TOKENS,), {"bias": torch.ones(11)}, dynamic_shapes=sizes)
    assert export(saved).results["logits"].shape == (3, 11)
    exported = export(saved, torch.arange(5), bias=torch.ones(11), weights_path="m.safetensors")
    assert exported.results["logits"].shape == (5, 11)
    assert "weights_head_bias" in exported.args
    assert 'op_name="head/' in exported.text and '"sources_test.py"' in exported.text
    with pytest.raises(ValueError, match="do not suit the exported program"):
        export(saved, TOKENS, bias=torch.ones(1))


def test_training_mode_is_refused_by_the_name_of_the_part(export):
    module = Tagger()
    with pytest.raises(ValueError, match="the PyTorch module is in training mode"):
        export(module, TOKENS)
    module.eval().norm.train()
    for source, name in [
        (module, "norm"),
        (lambda tokens: module.encode(tokens), "module.norm"),
        (torch.export.export(module, (TOKENS,)), "norm"),
    ]:
        with pytest.raises(ValueError, match=f"'{name}' is in training mode"):
            export(source, TOKENS)
    assert module.norm.num_batches_tracked == 0


def test_an_activation_needs_no_eval(export):
    squash = nn.Tanh()
    assert "tanh" in export(lambda x: squash(nn.ReLU()(x)), X).text


def test_what_cannot_be_captured_is_explained(export):
    with pytest.raises(ValueError, match=r"cannot capture the model \(sources_test\.py:\d+\)"):
        export(lambda x: x if x.sum() > 0 else -x, X)


def test_a_tensor_that_is_no_plain_array_is_refused_by_its_name(export):
    graph = nn.Identity().eval()
    graph.register_buffer("edges", torch.eye(3).to_sparse())
    for source, example, message in [
        (lambda x: {"y": x.to_sparse()}, X, "'result.y' .* not a sparse_coo one"),
        (lambda x: x, X.to("meta"), "'x' .* meta"),
        (graph, X, "'edges' .* sparse_coo"),
    ]:
        with pytest.raises(ValueError, match=message):
            export(source, example)


@pytest.mark.parametrize("dtype", [">f4", "bfloat16"])
def test_an_example_may_be_any_array_of_numpys(export, dtype):
    exported = export(lambda x, y: x * y, torch.ones(2), np.array([1, 2], dtype)[::-1])
    assert exported.results["result"].tolist() == [2, 1]


def test_threads_can_export_one_model_at_once():
    module = Tagger().eval()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: hlo2cpp.export(module, TOKENS, path=f"{name}.hlo"), "ab"))
    np.testing.assert_equal(dict(np.load("a.npz")), dict(np.load("b.npz")))


@pytest.mark.parametrize("writer", ["export", "state_dict", "save_model"])
def test_weights_come_from_any_checkpoint(export, program, writer):
    module = Tagger().eval()
    export(module, TOKENS, weights_path="m.safetensors")
    assert set(load_file("m.safetensors")) == set(module.state_dict()) - {"head.weight"}
    if writer == "state_dict":
        save_file({name: x.clone() for name, x in module.state_dict().items()}, "m.safetensors")
    elif writer == "save_model":
        save_model(module, "m.safetensors")
    program("m.hlo", "--weights", "m.safetensors", "-o", "m.cc")
    assert re.findall(r"^  M_ARG_(\w+),", Path("m.h").read_text(), re.M) == ["TOKENS"]


def test_a_weight_is_not_taken_for_an_argument_of_its_name(export, program):
    class Scale(nn.Module):
        def __init__(self):
            super().__init__()
            self.gain = nn.Parameter(X.clone())

        def forward(self, gain):
            return gain - self.gain

    export(Scale().eval(), X, weights_path="m.safetensors")
    program("m.hlo", "--weights", "m.safetensors", "-o", "m.cc")
    assert re.findall(r"^  M_ARG_(\w+),", Path("m.h").read_text(), re.M) == ["GAIN"]


def test_a_model_of_transformers_returns_its_cache(export):
    transformers = pytest.importorskip("transformers")
    config = transformers.GPT2Config(vocab_size=11, n_positions=8, n_embd=8, n_layer=1, n_head=2)
    exported = export(transformers.GPT2LMHeadModel(config).eval(), input_ids=TOKENS[None])
    logits, keys, values = exported.results
    assert logits == "logits" and keys.endswith("layers_0_keys") and values.endswith("_0_values")
