"""Loops, branches, layers and source lines survive translation, and what cannot is refused."""

import operator
import re

import jax
import numpy as np
import pytest
import torch
from hlo2cpp import _aten
from hlo2cpp._aten import table
from torch import nn
from torch._higher_order_ops import associative_scan, scan
from torch._higher_order_ops.map import map as map_rows
from translation import Function, assert_matches_eager, capture, hlo_of, noise, run_on_xla


@pytest.mark.parametrize(
    "layer",
    [
        lambda: nn.RNN(3, 5),
        lambda: nn.RNN(3, 5, 2, nonlinearity="relu", bias=False, batch_first=True),
        lambda: nn.GRU(3, 5, 2, bidirectional=True, dropout=0.5),
        lambda: nn.LSTM(3, 5, 2, bidirectional=True, batch_first=True),
        lambda: nn.LSTM(3, 5, 2, proj_size=2),
        lambda: nn.LSTM(3, 5, proj_size=2, bias=False, bidirectional=True),
    ],
)
def test_recurrent_layers_match_eager(layer):
    assert_matches_eager(layer().eval(), noise(4, 2, 3))


def test_a_recurrent_layer_takes_a_state_and_needs_no_batch():
    assert_matches_eager(nn.LSTM(3, 5).eval(), noise(4, 3), (noise(1, 5), noise(1, 5)))


def test_a_recurrent_layer_projects_its_inputs_outside_its_loop():
    hlo = hlo_of(nn.GRU(3, 5).eval(), noise(7, 2, 3))
    assert hlo.count(" while(") == 1
    assert sorted(re.findall(r"f32\[([\d,]+)\]\S* dot\(", hlo)) == ["2,15", "7,2,15"]


def branch(x):
    return torch.cond(x.sum() > 0, lambda x: x.sin(), lambda x: x @ x.T @ x, (x,))


def double_until_large(x):
    def step(i, y):
        return i + 1, 2 * y + x

    return torch.while_loop(lambda i, y: y.abs().max() < 100, step, (torch.tensor(0), x.clone()))


def add_rows_by_counter(x):
    def step(i, total):
        return i + 1, total + x.select(0, i)

    return torch.while_loop(lambda i, total: i < len(x), step, (0, torch.zeros(3)))[1]


def decay(x):
    return scan(
        lambda level, row: (0.5 * level + row, level * x[0]), torch.zeros(3), x, reverse=True
    )


def running_product(x):
    return associative_scan(lambda a, b: a * b, x, 0, combine_mode="generic")


@pytest.mark.parametrize(
    ("function", "opcode"),
    [
        (branch, "conditional"),
        (double_until_large, "while"),
        (add_rows_by_counter, "while"),
        (decay, "while"),
        (lambda x: map_rows(lambda row, y: row.cos() + y, x, x[0].clone()), "while"),
    ],
)
def test_control_flow_stays_control_flow(function, opcode):
    x = noise(4, 3).abs()
    assert f" {opcode}(" in hlo_of(Function(function), x)
    assert_matches_eager(Function(function), x)


def test_the_other_branch_is_taken_on_other_data():
    x = noise(4, 3).abs()
    np.testing.assert_allclose(
        run_on_xla(capture(Function(branch), [x]), [-x])[0], branch(-x), 1e-5
    )


def test_a_number_taken_from_a_tensor_follows_the_data():
    module = Function(lambda x: x * (x.max().item() / 2 + 1) + x.argmax().item() // 2)
    program, x = capture(module, [noise(5)]), noise(5)
    np.testing.assert_allclose(run_on_xla(program, [x])[0], module(x), 1e-5)


def test_each_draw_and_each_trip_of_a_loop_has_its_own_numbers():
    def draw(x):
        return torch.rand_like(x), torch.rand_like(x), map_rows(torch.rand_like, x)

    program = capture(Function(draw), [x := noise(3, 4)])
    assert _aten.is_random(program)
    assert len(np.unique(run_on_xla(program, [x]))) == 3 * x.numel()


def test_layers_that_could_drop_out_are_not_random():
    layer = nn.TransformerEncoderLayer(4, 2, 4, dropout=0.5).eval()
    assert not _aten.is_random(capture(layer, [noise(3, 1, 4)]))


class Block(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.funnel = nn.Linear(3, 2)
        self.function = function

    def forward(self, x):
        return self.function(self.funnel(x))


def line_of(function):
    return function.__code__.co_firstlineno + 1


def squash(x):
    return x.tanh()


def test_ops_name_their_layers_and_the_users_lines():
    hlo = hlo_of(nn.Sequential(nn.Identity(), Block(squash)), noise(4, 3))

    def origin(opcode):
        metadata = r'op_name="(.*)" source_file="(.*)" source_line=(\d+)'
        scope, file, line = re.search(rf" {opcode}\(.*{metadata}", hlo).groups()
        return scope.split("/")[:-1], file, int(line)

    assert origin("dot") == (["1", "funnel"], "structure_test.py", line_of(Block.forward))
    assert origin("tanh") == (["1"], "structure_test.py", line_of(squash))


@torch.library.custom_op("hlo2cpp_test::mystery", mutates_args=())
def mystery(x: torch.Tensor) -> torch.Tensor:
    return x + 1


mystery.register_fake(torch.empty_like)


def call_mystery(x):
    return mystery(x)


def find_positive(x):
    return (x > 0).nonzero()


def attend_with_dropout(x):
    return nn.functional.scaled_dot_product_attention(x, x, x, dropout_p=0.5)


def look_behind_a_view(x):
    return x[1:].as_strided([2], [1], 0)


@pytest.mark.parametrize(
    ("function", "op", "reason"),
    [
        (call_mystery, "hlo2cpp_test.mystery", "does not have this op"),
        (find_positive, "aten.nonzero", "shape of its result is not fixed"),
        (attend_with_dropout, "aten.scaled_dot_product_attention", "dropout"),
        (look_behind_a_view, "aten.as_strided", "outside the tensor"),
    ],
)
def test_a_refusal_names_the_op_the_line_and_the_layer(function, op, reason):
    place = rf"\(structure_test.py:{line_of(function)}, in layer '0'\)"
    with pytest.raises(_aten.UnsupportedError, match=f"{op}.default {place}: .*{reason}"):
        hlo_of(nn.Sequential(Block(function)), noise(4, 3))


def test_an_argument_that_an_entry_does_not_take_is_refused(monkeypatch):
    monkeypatch.setitem(table.ENTRIES, "add", lambda op, x, y: x + y)
    assert_matches_eager(Function(lambda x: x.add(x, alpha=1)), noise(3))
    with pytest.raises(_aten.UnsupportedError, match="argument 'alpha'"):
        hlo_of(Function(lambda x: x.add(x, alpha=2)), noise(3))


def test_a_result_of_the_wrong_shape_is_refused(monkeypatch):
    monkeypatch.setitem(table.ENTRIES, "sin", lambda op, x: x.T)
    with pytest.raises(_aten.UnsupportedError, match=r"\(3, 2\), and PyTorch's \(2, 3\)"):
        hlo_of(Function(torch.sin), noise(2, 3))


def test_one_node_is_evaluated_in_the_types_of_the_operands_given():
    graph = capture(Function(torch.exp), [noise(3)]).graph
    (node,), x = (
        graph.find_nodes(op="call_function", target=torch.ops.aten.exp.default),
        noise(3).double(),
    )
    with jax.enable_x64(True):
        np.testing.assert_allclose(_aten.evaluate(node, (x,), {}, x.exp())[0], x.exp(), 1e-14)


def test_every_name_in_the_table_is_one_op_of_pytorchs():
    names = [name for family in table.FAMILIES for key in family.OPS for name in key.split()]
    assert len(names) == len(set(names))
    for name in names:
        namespace = torch.ops if name.startswith("prims.") else torch.ops.aten
        assert operator.attrgetter(name)(namespace)
