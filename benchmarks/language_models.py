"""Races the SmolLM2 example against llama.cpp on one core."""

import argparse
import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.flax import load_file

from benchmarks import report
from benchmarks.harness import build_folder, pinned, run
from examples.smollm import export

THEIR_TYPES = {"bf16": "BF16", "int8": "Q8_0", "int4": "Q4_0"}
TEXT_BYTES = 11_000  # Four prompts of 512 tokens.


class Turn(NamedTuple):
    prefill: float
    decoding: float
    peak_bytes: int


def write_gguf(path: Path) -> None:
    """The published checkpoint, in f32 and in llama.cpp's names."""
    config, ids = export.read_json("config.json"), export.read_json("vocab.json")
    layers, heads = config["num_hidden_layers"], config["num_attention_heads"]
    depth = config["hidden_size"] // heads
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(ids, key=ids.get))
    merges = Path(hf_hub_download(export.MODEL, "merges.txt")).read_text("utf-8")
    writer.add_token_merges(merges.splitlines()[1:])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for name, tensor in load_file(hf_hub_download(export.MODEL, "model.safetensors")).items():
        array = np.asarray(tensor, np.float32)
        if re.search("[qk]_proj", name):  # It rotates neighbours, where the checkpoint has halves.
            array = array.reshape(-1, 2, depth // 2, array.shape[1]).swapaxes(1, 2)
        writer.add_tensor(names.get_name(name, [".weight"]), array.reshape(tensor.shape))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


class Ours:
    def __init__(self, precision: str) -> None:
        subprocess.run([report.ROOT / "tools/python.sh", "build-smollm", precision], check=True)
        self._folder = report.ROOT / "build/smollm" / precision

    def take_turn(self) -> Turn:
        _, peak_bytes, output = run(self._folder / "measure", self._folder)
        prefill, decoding = map(float, output.split()[:2])
        return Turn(prefill, decoding, peak_bytes)

    def perplexity(self, text: Path) -> float:
        return float(run(self._folder / "measure", self._folder, text).output.split()[0])


class LlamaCpp:
    def __init__(self, precision: str, programs: Path, wide: Path) -> None:
        self._programs, self._model = programs, wide.with_stem(precision)
        run(programs / "llama-quantize", wide, self._model, THEIR_TYPES[precision])

    def take_turn(self) -> Turn:
        options = "-t", "1", "-p", "512", "-n", "128", "--repetitions", "1", "--output", "jsonl"
        _, peak_bytes, output = run(
            self._programs / "llama-bench", "--model", self._model, *options
        )
        prefill, decoding = (json.loads(line) for line in output.splitlines()[:2])
        return Turn(prefill["avg_ts"], decoding["avg_ts"], peak_bytes)

    def perplexity(self, text: Path) -> float:
        options = "--model", self._model, "--file", text, "--ctx-size", "512", "--threads", "1"
        output = run(self._programs / "llama-perplexity", *options).output
        return float(re.findall(r"PPL = ([\d.]+)", output)[-1])


def race(sides: dict[str, Ours | LlamaCpp], text: Path, rounds: int) -> list[list[str]]:
    turns = [[side.take_turn() for side in sides.values()] for _ in range(rounds)]
    return [
        [
            name,
            f"{decoding:.0f}",
            f"{prefill:.0f}",
            f"{peak / 2**20:.0f}",
            f"{side.perplexity(text):.2f}",
        ]
        for (name, side), (prefill, decoding, peak) in zip(
            sides.items(), np.max(turns, axis=0), strict=True
        )
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", metavar="NAME=FOLDER", help="of llama.cpp's programs")
    parser.add_argument("--text", type=Path, default=Path("/usr/share/common-licenses/GPL-3"))
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    folder = build_folder("llama.cpp")
    write_gguf(wide := folder / "f32.gguf")
    (text := folder / "text.txt").write_bytes(options.text.read_bytes()[:TEXT_BYTES])
    fields: list[dict[str, Ours | LlamaCpp]] = []
    for precision, theirs in THEIR_TYPES.items():
        fields.append({f"hlo2cpp, {precision}": Ours(precision)})
        for name, programs in (build.split("=", 1) for build in options.builds):
            fields[-1][f"llama.cpp ({name}), {theirs}"] = LlamaCpp(precision, Path(programs), wide)

    with pinned():
        rows = [row for sides in fields for row in race(sides, text, options.rounds)]
    head = ["Contender", "Decoding, tokens/s", "Prefill, tokens/s", "Peak, MiB", "Perplexity"]
    report.publish("language_models", report.setting(), report.table(head, rows))


if __name__ == "__main__":
    main()
