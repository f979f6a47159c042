"""What OpInfo's samples leave out: NaN, infinities, ties, extremes, and writes through views."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F  # noqa: N812
from torch import inf, nan, tensor
from translation import Function, assert_matches_eager, capture, noise, run_on_xla

ODD = tensor([nan, -inf, -3.5, -2, -1, -0.5, -0.0, 0, 0.5, 1, 2.5, 100, inf, -nan])
TIED = tensor([[1.0, 3, 3, 0, 3, 0], [2, nan, 5, -nan, -inf, inf], [-inf] * 6, [0, -0.0] * 3])
INTEGERS = tensor([-(2**62) - 1, -70, -2, -1, 1, 2, 3, 65, 2**53 + 1])
BESSEL_FUNCTIONS = [name for name in dir(torch.special) if "bessel" in name or "airy" in name]


def each(names, *more):
    return lambda *x: [getattr(torch, name)(*x, *more) for name in names.split()]


def on_all_pairs(function, values):
    return function, values[:, None].clone(), values


def edited(x):
    y = x.clone()
    y.T[1:, ::2] *= 3
    y.diagonal(1).zero_()
    y.as_strided([2, 2], [1, 7], 3).add_(100)
    y[y > 100] = -1
    return y


def put_under_masks(x):
    y, z = x.clone(), x.clone()
    y[torch.arange(4) % 2 == 1] = x[:2]
    z[:, x[0] > 0] = x[:, :1]
    return y, z


def resized(x):
    sizes = [{"size": (7, 4)}, {"size": (1, 13)}, {"scale_factor": (1.1, 0.7)}, {"scale_factor": 3}]
    modes = ["nearest", "nearest-exact", "bilinear", "bicubic", "area"]
    return [F.interpolate(x, mode=mode, **size) for mode in modes for size in sizes]


def there_and_back(x, window):
    options = {"hop_length": 3, "win_length": 7, "window": window, "normalized": True}
    spectra = torch.stft(x, 12, **options, return_complex=True)
    return (
        spectra,
        torch.istft(spectra, 12, **options),
        torch.istft(spectra, 12, **options, length=33),
    )


def bags(table, index, offsets, weights):
    by_mode = [
        F.embedding_bag(index, table, offsets, mode=m, padding_idx=2) for m in ("mean", "max")
    ]
    options = {"mode": "sum", "per_sample_weights": weights, "include_last_offset": True}
    return *by_mode, F.embedding_bag(index, table, offsets, **options)


CASES = {
    "rounding": (each("sign signbit round trunc frac ceil relu angle frexp nan_to_num"), ODD),
    "activations": (
        lambda x: [f(x) for f in (F.silu, F.elu, F.softplus, F.leaky_relu, F.hardtanh, F.rrelu)],
        ODD,
    ),
    "gamma_functions": (lambda x: (x.lgamma(), x.digamma(), x.erfinv(), x.erfc()), ODD),
    "bessel_functions": (
        lambda x: [getattr(torch.special, name)(x) for name in BESSEL_FUNCTIONS],
        torch.cat([torch.linspace(-12, 12, 97), tensor([1e-9, 80, nan])]),
    ),
    "division": on_all_pairs(each("remainder fmod floor_divide div"), ODD),
    "extremes": on_all_pairs(each("maximum minimum fmax fmin logaddexp hypot atan2 pow"), ODD),
    "constant_powers": (lambda x: [x**y for y in (0, 0.5, -0.5, 2, 3, -1, 4, 1.5)], ODD),
    "integer_arithmetic": on_all_pairs(each("remainder fmod floor_divide pow gcd mul"), INTEGERS),
    "shifts": on_all_pairs(each("bitwise_left_shift bitwise_right_shift"), INTEGERS),
    "narrow_integers_wrap": (
        lambda x: (x.to(torch.uint8) + -1, x.to(torch.int8) * 3, x.to(torch.uint8).sum()),
        tensor([-3.7, 0, 100, 200.5]),
    ),
    "promotion": (
        lambda i, h: (i == 16777217.0, i / 3, h * tensor(1e-3).double(), h * 1e5 > i, i + True),
        tensor([16777216, 16777217]),
        tensor([0.1, 0.3]).half(),
    ),
    "bools": on_all_pairs(each("add mul maximum lt bitwise_xor"), tensor([False, True])),
    "first_of_ties": (each("argmax argmin max min cummax cummin logsumexp logcumsumexp", 1), TIED),
    "stable_sorts": (
        lambda x: [x.sort(stable=True, descending=down) for down in (False, True)],
        TIED,
    ),
    "ranks": (
        lambda x: [r[0] for r in (x.topk(3), x.topk(5, 1, False), x.median(1), x.nanmedian(1))],
        TIED,
    ),
    "searching": (lambda x: torch.bucketize(x, tensor([-1, 0, 0, inf]), right=True), ODD),
    "pooled_ties": (
        lambda x: (
            F.max_pool2d(x, 3, 2, 1, ceil_mode=True, return_indices=True),
            F.adaptive_max_pool2d(x, (3, 4), return_indices=True),
        ),
        TIED[None],
    ),
    "empty_reductions": (each("sum prod mean any all logsumexp var", 1), torch.ones(2, 0)),
    "scalars": (each("sum amax argmax cumsum softmax sort median any", -1), tensor(2.0)),
    "writes_through_views": (edited, noise(4, 5)),
    "writes_under_masks": (put_under_masks, noise(4, 5)),
    "strides_of_a_view": (lambda x: x.T[1:, ::2].as_strided([2, 2], [10, 1]), noise(4, 5)),
    "operands_of_other_strides": (lambda x, y: torch.lerp(x, y.T, 0.3), noise(4, 5), noise(5, 4)),
    "cropping_pads": (
        lambda x: [F.pad(x, (2, -1, -1, 1), mode) for mode in ("constant", "reflect", "replicate")],
        noise(1, 4, 5),
    ),
    "resizing": (resized, noise(1, 2, 5, 9)),
    "short_time_transforms": (there_and_back, noise(2, 40), torch.hamming_window(7)),
    "odd_inverse_transform": (
        lambda x: torch.fft.irfft2(torch.complex(x, x.cos()), (3, 7)),
        noise(3, 4),
    ),
    "windows": (
        lambda x: [
            x * getattr(torch, f"{name}_window")(7, periodic)
            for name in ("hann", "hamming", "blackman", "bartlett", "kaiser")
            for periodic in (False, True)
        ],
        noise(7),
    ),
    "empty_bags": (bags, noise(5, 3), tensor([2, 0, 4, 2, 1]), tensor([0, 1, 1, 4, 5]), noise(5)),
    "one_triangle": (lambda a: [torch.linalg.eigvalsh(a, side) for side in "LU"], noise(4, 4)),
    "where_factorisation_fails": (
        lambda a: (torch.linalg.cholesky_ex(a).info, torch.linalg.inv_ex(a).info, a.det()),
        torch.diag_embed(tensor([[1.0, 2, 3, 4, 5], [1, 1, 0, 1, 1], [-1, 1, 1, 1, -1]])),
    ),
    "attention_of_shared_heads_and_masked_rows": (
        lambda q, k, mask: F.scaled_dot_product_attention(q, k, k, mask, enable_gqa=True),
        noise(1, 4, 3, 5),
        noise(1, 2, 3, 5),
        torch.ones(3, 3, dtype=torch.bool).tril(-1),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_matches_eager(name):
    function, *inputs = CASES[name]
    assert_matches_eager(Function(function), *inputs)


def test_an_index_out_of_range_reads_nan_and_writes_nothing():
    module, x = Function(lambda x, i: (x[i], x.index_fill(0, i, 9))), torch.arange(3.0)
    read, written = run_on_xla(capture(module, [x, tensor([0, 1])]), [x, tensor([1, 3])])
    np.testing.assert_array_equal(read, [1, nan])
    np.testing.assert_array_equal(written, [0, 9, 2])


def test_a_negative_index_writes_only_where_pytorch_takes_one():
    def write(x, i):
        refusing = x.scatter(0, i, 9), x.index_add(0, i, x[2:]), x.index_copy(0, i, x[:1])
        return *refusing, x.index_fill(0, i, 9)

    x = torch.arange(3.0)
    *unchanged, filled = run_on_xla(capture(Function(write), [x, tensor([0])]), [x, tensor([-1])])
    np.testing.assert_array_equal(unchanged, [[0, 1, 2]] * 3)
    np.testing.assert_array_equal(filled, [0, 1, 9])


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.float64, 1e-13)])
def test_a_matrix_exponential_keeps_its_digits_at_every_norm(dtype, tolerance):
    a = torch.linspace(-16, 16, 65, dtype=dtype)[:, None, None]
    (got,) = run_on_xla(capture(Function(torch.matrix_exp), [a]), [a])
    np.testing.assert_allclose(got, a.exp(), rtol=tolerance)


DRAWS = {
    "uniform": lambda x: x.clone().uniform_(-2, 5),
    "normal": lambda x: torch.normal(x + 3, 2.0),
    "log_normal": lambda x: x.clone().log_normal_(1, 0.3),
    "exponential": lambda x: x.clone().exponential_(4),
    "cauchy": lambda x: x.clone().cauchy_(1, 2).atan(),
    "geometric": lambda x: x.clone().geometric_(0.3),
    "integers": lambda x: torch.randint_like(x, -3, 4),
    "bernoulli": lambda x: torch.bernoulli(x + 0.2),
    "dropout": lambda x: F.dropout(x + 1, 0.25),
    "rrelu": lambda x: F.rrelu(x - 1, training=True),
    "multinomial": lambda x: torch.multinomial(tensor([1.0, 0, 3]), len(x), True),
    "without_replacement": lambda x: torch.multinomial(x[:, None] + tensor([1, 2, 6]), 2)[:, 1],
}


@pytest.mark.parametrize("name", DRAWS)
def test_random_numbers_have_pytorchs_distribution(name):
    module, x = Function(DRAWS[name]), torch.zeros(20000)
    (got,), want = run_on_xla(capture(module, [x]), [x]), module(x).numpy()
    np.testing.assert_allclose(got.mean(), want.mean(), atol=0.05 * want.std())
    np.testing.assert_allclose(got.std(), want.std(), rtol=0.05)
