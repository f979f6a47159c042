"""Models that torchao has quantised."""

import os
import re
import subprocess

import hlo2cpp
import numpy as np
import pytest
import torch
from torchao import quantization
from torchao.utils import unwrap_tensor_subclass

X = torch.randn(2, 160, generator=torch.Generator().manual_seed(0))


def quantised(config):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(160, 70)).eval()
    quantization.quantize_(model, config)
    return model


@pytest.mark.parametrize(
    "config",
    [
        quantization.Int8WeightOnlyConfig(),
        quantization.Int8DynamicActivationInt8WeightConfig(),
        quantization.IntxWeightOnlyConfig(torch.int4, quantization.PerGroup(32)),
    ],
)
def test_weights_are_never_stored_as_floats(config, tmp_path):
    model = unwrap_tensor_subclass(quantised(config)).eval()
    with torch.no_grad():
        np.testing.assert_allclose(hlo2cpp.compile(model, X)(X), model(X), rtol=1e-4, atol=1e-5)
    module, source = tmp_path / "m.hlo", tmp_path / "m.cc"
    hlo2cpp.export(model, X, path=module, weights_path=tmp_path / "m.safetensors")
    program = os.environ.get("HLO2CPP_EXECUTABLE", "hlo2cpp")
    subprocess.run([program, module, "--bind", "weights*", "-o", source], check=True)
    arena = re.search(r"define M_ARENA_SIZE.*", source.with_suffix(".h").read_text())
    assert arena
    _, arrays, _ = map(int, re.findall(r"\d+", arena[0]))  # Then comes the scratch.
    assert arrays < 4 * 160 * 70


def test_a_model_that_was_not_unwrapped_is_told_so():
    with pytest.raises(ValueError, match=r"'0\.weight'.*unwrap_tensor_subclass"):
        hlo2cpp.compile(quantised(quantization.Int8WeightOnlyConfig()), X)
