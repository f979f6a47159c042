"""Downloads MiniLM, and exports it for sentences of any length. Usage: export.py FOLDER"""

import sys
from pathlib import Path
from typing import Any

import hlo2cpp
import torch
import transformers

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class Embedder(torch.nn.Module):
    """The mean of the tokens' features, at unit length. Nothing is padded, so nothing is masked."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = transformers.AutoModel.from_pretrained(MODEL, add_pooling_layer=False)

    def forward(self, tokens: torch.Tensor) -> dict[str, torch.Tensor]:
        features = self.encoder(tokens[None]).last_hidden_state[0]
        return {"embedding": torch.nn.functional.normalize(features.mean(0), dim=0)}


def spellings(tokenizer: Any) -> str:
    """A line for each character that the tokenizer rewrites: itself, and then what it becomes.

    Letters lose their case and accents, and punctuation gains spaces, so C++ needs no Unicode.
    """
    normalize = tokenizer.backend_tokenizer.normalizer.normalize_str
    split = tokenizer.backend_tokenizer.pre_tokenizer.pre_tokenize_str
    lines = []
    for code in [*range(0xD800), *range(0xE000, sys.maxunicode + 1)]:  # But for the surrogates.
        words = split(f"a{normalize(chr(code))}a")
        spelling = " ".join(word for word, _ in words)[1:-1]
        if chr(code) not in (spelling, "\n"):
            lines.append(f"{chr(code)}{spelling}\n")
    return "".join(lines)


def export(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    ids = tokenizer.get_vocab()
    (folder / "vocabulary.txt").write_text("\n".join(sorted(ids, key=ids.get)), "utf-8")
    (folder / "spellings.txt").write_bytes(spellings(tokenizer).encode())

    embedder = Embedder().eval()
    length = torch.export.Dim("length", max=embedder.encoder.config.max_position_embeddings)
    hlo2cpp.export(
        embedder,
        torch.tensor(tokenizer.encode("One build serves sentences of any length.")),
        dynamic_shapes={"tokens": {0: length}},
        path=folder / "minilm.hlo",
        weights_path=folder / "minilm.safetensors",
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    export(Path(sys.argv[1]))
