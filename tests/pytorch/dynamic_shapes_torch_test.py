"""`dynamic_shapes` names a model's variables, and PyTorch's assumptions become constraints."""

import io
import re

import hlo2cpp
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from hlo2cpp._aten import table
from torch import nn
from torch.export import Dim
from torch.nn import functional as F  # noqa: N812

X = torch.linspace(-1, 1, 21).reshape(7, 3)
N = Dim("n")
ROWS = ({0: N},)
pytestmark = pytest.mark.filterwarnings("error:the module takes only")


def sizes_of(exported):
    return re.search(r"hlo2cpp_sizes=\{(.*?)\}", exported.text)[1]


class Echo(nn.Module):
    def __init__(self):
        super().__init__()
        self.filter = nn.Conv1d(1, 2, 5)
        self.gru = nn.GRU(2, 2)
        self.register_buffer("history", torch.zeros(4))
        self.memory = torch.zeros(1, 2)

    def forward(self, sound):
        joined = torch.cat([self.history, sound])
        self.history = joined[-4:]
        features, self.memory = self.gru(self.filter(joined[None]).T, self.memory)
        return features.sum(1)


def test_one_build_takes_blocks_of_any_size_and_keeps_its_state():
    echo, sound = Echo().eval(), torch.randn(31)
    compiled = hlo2cpp.compile(echo, sound[:1], dynamic_shapes=({0: Dim("frames", max=17)},))
    blocks = [compiled(block) for block in sound.split([1, 17, 2, 11])]
    with torch.no_grad():
        np.testing.assert_allclose(np.concatenate(blocks), echo(sound), atol=1e-5)
    with pytest.raises(ValueError, match="frames"):
        compiled(sound[:18])


def test_a_bound_may_lie_below_the_example_and_a_size_be_fixed():
    shapes = ([N, Dim("m")],)
    options = {"dynamic_shapes": shapes, "bounds": {"n": 4}, "sizes": {"m": 2}}
    compiled = hlo2cpp.compile(lambda x: (x.softmax(0), x.shape[0]), X, **options)
    result, count = compiled(X[:3, :2])
    np.testing.assert_allclose(result, X[:3, :2].softmax(0), atol=1e-6)
    assert count == 3


def test_dims_give_their_names_ranges_and_expressions(export):
    def interleave(x, parts):
        return x[1::2] + parts["y"] + parts["z"].sum()

    d = Dim("d", min=2, max=40)
    shapes = {"x": {0: 2 * d + 1}, "parts": {"y": [d, None], "z": {-1: Dim.DYNAMIC}}}
    exported = export(interleave, X, parts={"y": X[:3], "z": X[0]}, dynamic_shapes=shapes)
    assert sizes_of(exported) == "2 <= d <= 40, parts_z_0"
    assert "f32[2*d + 1,3]" in exported.text
    assert exported.results["result"].shape == (3, 3)


def test_a_collection_gives_the_shapes_by_tensor(export):
    shapes = torch.export.ShapesCollection()
    shapes[X] = {0: N}
    assert sizes_of(export(lambda x, y: x + y, X, X[0], dynamic_shapes=shapes)) == "n"


def test_automatic_sizes_follow_from_others_or_are_fixed_with_a_warning(export):
    layer = nn.Linear(3, 3).eval()
    with pytest.warns(UserWarning, match=r"fixed x_1 to 3, for linear \(dynamic_shapes_torch"):
        exported = export(lambda x, y: layer(x) + y, X, -X, dynamic_shapes=[[Dim.AUTO] * 2] * 2)
    assert sizes_of(exported) == "x_0"


def checked(x):
    torch._check(x.shape[0] % 7 == 0)
    return x.view(-1, 7, 3).sum(1)


@pytest.mark.parametrize(
    ("function", "constraint"),
    [
        (lambda x: F.conv1d(x.T, torch.ones(2, 3, 5)), "5 <= n"),
        (lambda x: x[3], "4 <= n"),
        (lambda x: x + torch.ones(9, 3)[: x.shape[0]], "n <= 9"),
        (lambda x: x[1:].amax(0), "2 <= n"),
        (checked, "7*floordiv(n, 7) == n"),
    ],
)
def test_what_the_model_needs_becomes_a_constraint(export, function, constraint):
    assert constraint in export(function, X, dynamic_shapes=ROWS).text.partition("\n")[0]


@pytest.mark.parametrize(
    ("function", "constraint"),
    [
        (lambda x: x * 2 if x.shape[0] == 1 else x * 3, "2 <= n"),
        (lambda x: x * 2 if x.shape[0] > 1 else x * 3, "2 <= n"),
        (lambda x: x.squeeze().softmax(0), "2 <= n"),
        (lambda x: x.clamp(-9, 9) if x.shape[0] > 4 else x, "5 <= n"),
        (lambda x: x if x.shape[0] < 100 else -x, "n <= 99"),
    ],
)
def test_sizes_at_which_the_model_takes_another_way_are_excluded(export, function, constraint):
    with pytest.warns(UserWarning, match=r"takes only sizes with .*dynamic_shapes_torch_test\.py"):
        exported = export(function, X * 0, dynamic_shapes=ROWS)
    assert sizes_of(exported) == constraint


def test_a_shortcut_for_one_does_not_exclude_it(export):
    def attend(x):
        return F.scaled_dot_product_attention(x, x, x, is_causal=bool(x.shape[0] > 1))

    assert sizes_of(export(attend, X, dynamic_shapes=ROWS)) == "n"


class Previous(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("last", X * 0)

    def forward(self, x):
        change, self.last = x.sum() - self.last.sum(), x
        return change


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x * len(x), r"needs it to be 7 for .*dynamic_shapes_torch_test\.py:\d+"),
        (lambda x: x + X, r"needs it to be 7 for add \(dynamic_shapes_torch_test\.py:\d+\)"),
        (lambda x: torch.fft.rfft(x, dim=0), r"_fft_r2c.*test\.py:\d+\): choosing the length"),
        (
            lambda x: F.interpolate(x.T[None], scale_factor=1.1),
            r"upsample_nearest1d.*test\.py:\d+\): computing a size with 1\.1",
        ),
        (lambda x: torch.linalg.qr(x.sin()), r"linalg_qr.*test\.py:\d+\): JAX cannot export it"),
        (Previous().eval(), r"the state 'last' would go from the shape \[7, 3\] to \[n, 3\]"),
    ],
)
def test_what_needs_a_fixed_size_is_refused_with_its_line(export, function, message):
    with pytest.raises(ValueError, match=message):
        export(function, X, dynamic_shapes=ROWS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dynamic_shapes": {"z": {0: N}}}, r"by the arguments' names \(x, y, k\)"),
        ({"dynamic_shapes": {"x": {2: N}}}, "'x' has 2 axes"),
        ({"dynamic_shapes": {"x": [N, N]}}, "makes n 3, but another example made it 7"),
        ({"dynamic_shapes": {"x": [N, 4]}}, "is 3 in the example, and 4 in dynamic_shapes"),
        ({"dynamic_shapes": {"x": {0: 2 * N}}}, r"is 7 in the example, but is 2\*n"),
        ({"dynamic_shapes": {"x": {0: Dim("n", max=5)}}}, "from 1 to 5"),
        ({"dynamic_shapes": {"x": {0: Dim("max")}}}, "cannot name a size"),
        ({"dynamic_shapes": {"x": {0: N}, "y": {0: Dim("m")}}}, "needs it to be [nm] for add"),
        ({"dynamic_shapes": {"k": Dim.DYNAMIC}}, "'k' is no tensor"),
        ({"dynamic_shapes": {"y": {0: N}}, "freeze": "y"}, "'y' is frozen"),
    ],
)
def test_shapes_that_do_not_suit_the_model_are_refused(export, options, message):
    with pytest.raises(ValueError, match=message):
        export(lambda x, y, k: x + y * k, X, -X, 2, **options)


@pytest.mark.parametrize(("wrong", "size"), [(lambda n: n == 1, 1), (lambda n: n > 7, 10)])
def test_the_check_covers_other_sizes(export, monkeypatch, wrong, size):
    def sine(op, x):
        return jnp.sin(x) + wrong(jnp.asarray(x.shape[0]))

    monkeypatch.setitem(table.ENTRIES, "sin", sine)
    with pytest.raises(ValueError, match=rf"where n is {size}, .* first at aten\.sin"):
        export(lambda x: x.sin() / x.shape[0] ** 0.5, X, dynamic_shapes=ROWS)


def test_an_exported_program_keeps_its_sizes_if_asked(export):
    class Model(nn.Module):
        def forward(self, x, y):
            return x[::2] * y.sum()

    shapes = {"x": {0: 2 * Dim("half", max=20) + 1}, "y": {0: Dim.AUTO}}
    program = torch.export.export(Model(), (X,), {"y": X[0]}, dynamic_shapes=shapes)
    with pytest.warns(UserWarning, match="dynamic_shapes=True"):
        assert "f32[7,3]" in export(program).text
    assert sizes_of(export(program, dynamic_shapes=True)) == "half <= 20, y_0"

    torch.export.save(program, file := io.BytesIO())
    file.seek(0)
    compiled = hlo2cpp.compile(torch.export.load(file), bounds={"y_0": 4})
    np.testing.assert_allclose(compiled(X[:3], y=X[0, :1]), X[:3:2] * X[0, 0])
