"""The check against eager PyTorch refuses wrong translations, and no right ones."""

import random
from pathlib import Path

import hlo2cpp
import jax.numpy as jnp
import pytest
import torch
from hlo2cpp import _aten
from hlo2cpp._aten import table
from torch import nn

X = torch.linspace(-3, 3, 13)
aten = torch.ops.aten


@pytest.fixture
def mistranslate(monkeypatch):
    def replace(op, wrong):
        right = table.find
        monkeypatch.setattr(
            table,
            "find",
            lambda target, *rest: wrong if target is op and not rest else right(target, *rest),
        )

    return replace


class Wave(nn.Module):
    def forward(self, x):
        return x.cos().sin() + x.round()


@pytest.mark.parametrize(
    ("op", "wrong"),
    [
        (aten.sin.default, lambda op, x: jnp.sin(x) * 1.001),
        (aten.round.default, lambda op, x: jnp.floor(x + 0.5)),  # Wrong only at ties.
        (aten.sin.default, lambda op, x: jnp.sin(x) + jnp.exp(100 * x) * 0),  # Right in f64.
    ],
)
def test_the_first_op_that_differs_is_named(export, mistranslate, op, wrong):
    mistranslate(op, wrong)
    with pytest.raises(ValueError, match=rf"first at {op} \(check_test\.py:\d+, in layer '1'\)"):
        export(nn.Sequential(nn.Identity(), Wave()).eval(), X)
    assert not Path("m.hlo").exists()


def test_compile_checks_too_and_beside_random_numbers(mistranslate):
    mistranslate(aten.sin.default, lambda op, x: jnp.cos(x))
    with pytest.raises(ValueError, match=r"first at aten\.sin"):
        hlo2cpp.compile(lambda x: (x + torch.rand(13)).sin(), X)


def test_a_decomposition_that_differs_is_named(export, monkeypatch):
    wrong = {aten.tanh.default: torch.atan}
    monkeypatch.setattr(_aten, "decompose", lambda program: program.run_decompositions(wrong))
    with pytest.raises(ValueError, match=r"decomposition of aten\.tanh\.default \(check_test"):
        export(lambda x: x.sin().tanh() + 1, X)


@pytest.mark.parametrize(
    "function", [lambda x: x + random.random(), lambda x: x + torch.compiler.is_exporting()]
)
def test_what_tracing_cannot_see_is_refused(export, function):
    with pytest.raises(ValueError, match="acts differently when it is traced"):
        export(function, X)


def chaos(x):
    for _ in range(12):
        x = (x * 9).sin() * 3
    return x


def hilbert(x):
    return torch.linalg.solve(1 / (torch.arange(5.0)[:, None] + torch.arange(1.0, 6)), x[:5])


@pytest.mark.parametrize(
    "function",
    [
        chaos,
        hilbert,
        lambda x: (x.exp() - x.exp().mean()).sum(),
        lambda x: torch.linalg.svd(x[1:].reshape(3, 4).cos()),
        lambda x: x.abs().topk(5).indices,
        lambda x: (x.log(), 1 / x, x[:0], x.bfloat16().softmax(0)),
    ],
)
def test_rounding_and_free_choices_are_not_refused(export, function):
    assert export(function, X).results
