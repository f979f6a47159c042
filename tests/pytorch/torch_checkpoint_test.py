"""A checkpoint as Transformers saves it gives a module its weights."""

import os
import subprocess

import hlo2cpp
import numpy as np
import torch
import transformers


def test_shards_in_bf16_under_a_prefix_serve_at_compile_time_and_at_run_time(tmp_path):
    config = transformers.GPT2Config(vocab_size=97, n_embd=32, n_layer=2, n_head=2, use_cache=False)
    whole = transformers.GPT2LMHeadModel(config).eval().bfloat16()
    whole.save_pretrained(tmp_path, max_shard_size="30KB")
    index = tmp_path / "model.safetensors.index.json"
    assert "transformer.h.0" in index.read_text()

    body, tokens = whole.transformer.float(), torch.tensor([[3, 1, 4, 1, 5]])
    hlo2cpp.export(body, tokens, path=tmp_path / "m.hlo", weights_path=tmp_path / "own.safetensors")
    program = os.environ.get("HLO2CPP_EXECUTABLE", "hlo2cpp")
    subprocess.run([program, "verify", tmp_path / "m.hlo", "--weights", index], check=True)
    with torch.no_grad():
        want = body(tokens).last_hidden_state
    got = hlo2cpp.compile(tmp_path / "m.hlo", bind="weights*", weights_path=index)(tokens)
    np.testing.assert_allclose(got, want, rtol=1e-4, atol=1e-5)
