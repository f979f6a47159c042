"""Layers and ops with sizes that are chosen at run time, against eager PyTorch at several sizes.

XLA runs the translations, which costs no C++ build.
"""

import math

import jax
import numpy as np
import pytest
import torch
from hlo2cpp._jax.flat_function import FlatFunction
from hlo2cpp._options import Options
from hlo2cpp._torch.lowering import lower
from torch import nn
from torch.nn import functional as F  # noqa: N812
from torch.utils._pytree import tree_leaves

N, M = torch.export.Dim("n"), torch.export.Dim("m")
pytestmark = pytest.mark.filterwarnings("error:the module takes only")
torch.manual_seed(0)


def causal_attention(x):
    heads = x.view(x.shape[0], x.shape[1], 2, 2).transpose(1, 2)
    return F.scaled_dot_product_attention(heads, heads, heads, is_causal=True).flatten(2)


def masked_scores(x):
    n = x.shape[0]
    mask = torch.ones(n, n, dtype=torch.bool).triu(1)
    return (x @ x.T / math.sqrt(3)).masked_fill(mask, -math.inf).softmax(-1) + torch.eye(n)


def written_in_parts(x):
    y = x.clone()
    y[1:] += x[:-1]
    y[::2] = 7
    y[-1, 0] = x.shape[0]
    return y


def arithmetic_on_sizes(x):
    n = x.shape[0]
    scaled = x / n + n % 3 - (n // 2) * x + n**-0.5 + torch.sym_max(n, 4) + torch.sym_sqrt(n)
    return scaled, torch.linspace(0, 1, n), torch.full((2,), n), torch.arange(1, 2 * n, 3)


def padded_to_a_multiple(x):
    return F.pad(x, (0, -x.shape[-1] % 4)).unflatten(-1, (-1, 4)).amax(-1)


def spectrogram(x):
    return torch.stft(x, 8, 3, window=torch.hann_window(8), return_complex=True).abs()


def branch(x):
    return torch.cond(x.sum() > 0, lambda y: y * y.shape[0], lambda y: y.flip(0), (x,))


def resize(mode, **options):
    return lambda x: F.interpolate(x, mode=mode, **options)


# The model, the least size that it takes, and the shape of each input.
CASES = {
    "mlp": (nn.Sequential(nn.Linear(3, 5), nn.GELU(), nn.LayerNorm(5)), 1, [M, N, 3]),
    "encoder": (nn.TransformerEncoderLayer(4, 2, 8, batch_first=True), 1, [M, N, 4]),
    "decoder": (nn.TransformerDecoderLayer(4, 2, 8), 1, [N, 2, 4], [M, 2, 4]),
    "causal attention": (causal_attention, 1, [M, N, 4]),
    "masked scores": (masked_scores, 1, [N, 3]),
    "lstm": (nn.LSTM(3, 4, 2, batch_first=True, bidirectional=True, proj_size=2), 1, [M, N, 3]),
    "gru": (nn.GRU(3, 4), 1, [N, 3]),
    "rnn": (nn.RNN(3, 4, nonlinearity="relu"), 1, [N, M, 3]),
    "strided convolutions": (
        nn.Sequential(nn.Conv2d(2, 3, 3, 2, 1), nn.BatchNorm2d(3), nn.Conv2d(3, 2, 3, 2, 1)),
        1,
        [1, 2, N, M],
    ),
    "convolution and pool": (nn.Sequential(nn.Conv1d(2, 3, 3), nn.MaxPool1d(2)), 4, [M, 2, N]),
    "transposed convolution": (nn.ConvTranspose1d(2, 3, 4, 2, 1), 1, [1, 2, N]),
    "group norm": (nn.GroupNorm(2, 4), 1, [M, 4, N]),
    "max pool": (nn.MaxPool2d(3, 2, 1, return_indices=True, ceil_mode=True), 1, [1, 2, N, M]),
    "average pool": (nn.AvgPool2d(3, 2, 1, count_include_pad=False), 1, [1, 2, N, M]),
    "adaptive pool": (nn.AdaptiveAvgPool2d((3, 1)), 1, [1, 2, N, M]),
    "global pools": (
        lambda x: (F.adaptive_avg_pool1d(x, 1), F.adaptive_max_pool1d(x, 2)),
        1,
        [2, 3, N],
    ),
    "pools over all": (
        lambda x: (F.avg_pool2d(x, x.shape[2:]), F.max_pool1d(x[0], x.size(3))),
        1,
        [1, 2, N, M],
    ),
    "nearest": (resize("nearest", scale_factor=(2, 2.25)), 1, [1, 2, N, M]),
    "bilinear": (resize("bilinear", scale_factor=1.25), 1, [1, 2, N, M]),
    "bicubic": (resize("bicubic", size=(4, 3), align_corners=True), 1, [1, 2, N, M]),
    "flattened features": (
        lambda x: (F.max_pool2d(x, 3, 1).flatten(2).softmax(-1), F.unfold(x, 2)),
        3,
        [1, 2, N, N + 1],
    ),
    "diagonal": (lambda x: (x.diagonal(), x.tril().sum(0)), 1, [N, M]),
    "pixel shuffle": (nn.PixelShuffle(2), 1, [1, 4, N, M]),
    "edges": (lambda x: (F.pad(x, (2, 1), "reflect"), F.pad(x, (1, 3), "replicate")), 3, [2, N]),
    "padded to a multiple": (padded_to_a_multiple, 1, [2, N]),
    "differences": (lambda x: (x[1:] - x[:-1], x[::2], x[-3:], x[:4], x[-1]), 1, [N, 3]),
    "sums of steps": (lambda x: x.diff(dim=0).cumsum(0), 1, [N, 3]),
    "halves": (lambda x: (x[: x.shape[0] // 2], x[x.shape[0] // 2 :].sum(0)), 1, [N, 3]),
    "written in parts": (written_in_parts, 1, [N, 3]),
    "joined": (
        lambda x, y: torch.cat([x, y, x]).roll(2, 0).flip(0).repeat(2, 1),
        1,
        [N, 2],
        [M, 2],
    ),
    "arithmetic on sizes": (arithmetic_on_sizes, 1, [N]),
    "reductions": (lambda x: (x.mean(0), x.var(0, correction=0), x.max(1), x.cumsum(0)), 1, [N, M]),
    "ordering": (lambda x: (x.sort(0, descending=True), x.topk(2, 0), x.median(0)), 2, [N, 3]),
    "searching": (lambda x, y: torch.searchsorted(x.sort().values, y), 1, [N], [M]),
    "indexing": (
        lambda x, y: (x[y.argmax(1)], x.index_add(0, y.argmin(1), y @ x)),
        1,
        [N, 3],
        [M, N],
    ),
    "distances": (lambda x, y: ((x[:, None] - y).norm(dim=-1), x @ y.T), 1, [N, 3], [M, 3]),
    "spectrogram": (spectrogram, 5, [N]),
    "batch of solves": (lambda a: torch.linalg.inv(a @ a.mT + torch.eye(3)), 1, [N, 3, 3]),
    "branch": (branch, 1, [N]),
}


def inputs_at(shapes, n, m):
    values = {"n": n, "n + 1": n + 1, "m": m}
    return [
        torch.randn([values.get(getattr(s, "__name__", s), s) for s in each]) for each in shapes
    ]


@pytest.mark.parametrize("name", CASES)
def test_one_translation_serves_every_size(name, monkeypatch):
    model, least, *shapes = CASES[name]
    model = model.eval() if isinstance(model, nn.Module) else model
    runners = []
    with_xla = FlatFunction.with_xla
    monkeypatch.setattr(
        FlatFunction,
        "with_xla",
        lambda self: runners.append(with_xla(self)) or runners[0],
    )
    options = Options(dynamic_shapes=shapes)
    program = lower(model, tuple(inputs_at(shapes, 7, 5)), {}, options)
    program.module.hlo()
    program.evaluate()
    for n, m in (least, 2), (least + 1, 1), (18, 11):
        inputs = inputs_at(shapes, n, m)
        with torch.no_grad(), jax.enable_x64(True):
            results, wanted = runners[0]([x.numpy() for x in inputs]), tree_leaves(model(*inputs))
        for got, want in zip(results, wanted, strict=True):
            np.testing.assert_allclose(got, want.numpy(), rtol=1e-4, atol=1e-5, strict=True)
