"""What a model keeps between calls is kept by its translation, or the model is refused."""

import copy

import hlo2cpp
import numpy as np
import pytest
import torch
from torch import nn

X = torch.tensor([1.0, 2, 4])


class Stateful(nn.Module):
    def __init__(self, step, **attributes):
        super().__init__()
        self.step = step
        self.register_buffer("level", torch.zeros(3))
        vars(self).update(attributes)
        self.eval()

    def forward(self, x):
        return self.step(self, x)


def overwrite(self, x):
    return self.level.mul_(0.5).add_(x) * 2


def replace(self, x):
    self.level = 0.5 * self.level + x
    return self.level * 2


def write_a_slice(self, x):
    self.level[1:] = self.level[:2] + x[:2]
    return x


def write_through_data(self, x):
    self.level.data.add_(x)
    self.level.data = self.level.data * 0.5
    return self.level + 1


def delay(self, x):
    self.line.append(x)
    return self.line.pop(0)


def recur(self, x):
    h, c = self.hidden
    self.hidden = h + c, c * x
    return h


def test_state_carries_over_from_call_to_call():
    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.a, self.b = Stateful(overwrite), Stateful(replace)
            self.c = Stateful(delay, line=[torch.zeros(3)] * 2)

        def forward(self, x, total):
            total += x
            return self.c(self.b(self.a(x))), torch.rand(3)

    model, total = Model().eval(), torch.zeros(3)
    eager, eager_total = copy.deepcopy(model), torch.zeros(3)
    compiled = hlo2cpp.compile(model, X, total)
    start, noises = dict(compiled.state), set()
    assert list(start) == ["a_level", "b_level", "c_line_0", "c_line_1", "random_key"]
    for step in range(4):
        (got, noise), (want, _) = compiled(X + step, total), eager(X + step, eager_total)
        np.testing.assert_array_equal(got, want)
        np.testing.assert_array_equal(total, eager_total)
        noises.add(noise.tobytes())
    assert len(noises) == 4
    compiled.state = start
    got, noise = compiled(X, array := np.ones(3, np.float32))
    assert not got.any() and noise.tobytes() in noises and array.tolist() == [2, 3, 5]
    with pytest.raises(TypeError, match="writes to 'total'"):
        compiled(X, [0.0, 0, 0])


@pytest.mark.parametrize(
    ("step", "attributes", "names"),
    [
        (overwrite, {}, ["level"]),
        (replace, {}, ["level"]),
        (write_a_slice, {}, ["level"]),
        (write_through_data, {}, ["level"]),
        (recur, {"hidden": (X, X + 1)}, ["hidden_0", "hidden_1"]),
    ],
)
def test_state_is_an_argument_and_a_result_of_one_name(export, step, attributes, names):
    module = Stateful(step, **attributes)
    before, level = dict(vars(module)), module.level
    exported = export(module, X)
    assert list(exported.args) == ["x", *names] and list(exported.results) == ["result", *names]
    assert exported.aliases == {name: name for name in names}
    assert all(vars(module)[name] is value for name, value in before.items())
    assert module.level is level and not level.any()


def test_an_input_that_is_written_to_is_state_but_the_example_is_kept(export, program):
    x = X.clone()
    exported = export(lambda x: {"x": x.mul_(2) + 1}, x)
    assert exported.aliases == {"x": "x"} and torch.equal(x, X)
    assert {name: y.tolist() for name, y in exported.results.items()} == {
        "result_x": [3, 5, 9],
        "x": [2, 4, 8],
    }
    program("verify", "m.hlo")


def test_a_model_may_be_made_and_exported_in_inference_mode(export):
    with torch.inference_mode():
        module = nn.Sequential(nn.Linear(3, 3), Stateful(overwrite)).eval()
        assert list(export(module, X.clone()).aliases) == ["state_1_level"]
    assert module[0].weight.is_inference() and not module[1].level.any()


def test_a_function_keeps_state_in_what_it_closes_over(export):
    total = torch.zeros(3)
    assert export(lambda x: total.add_(x) * 2, X).aliases == {"total": "total"}
    assert not total.any()


def test_an_exported_program_keeps_its_state(export):
    saved = torch.export.export(nn.Sequential(Stateful(overwrite)).eval(), (X,))
    assert export(saved).aliases == {"state_0_level": "state_0_level"}
    assert export(saved.module(), X).aliases == {"state_0_level": "state_0_level"}
    assert not saved.state_dict["0.level"].any()


def test_the_key_follows_the_seed_and_verify_passes(export, program):
    def key(seed):
        torch.manual_seed(seed)
        exported = export(lambda x: (x + torch.randn(3), x * 2), X)
        assert exported.aliases == {"random_key": "random_key"}
        return exported.args["random_key"].tolist()

    assert key(1) == key(1) != key(2)
    program("verify", "m.hlo")


def test_the_random_generator_is_left_alone(export):
    before = torch.get_rng_state()
    export(torch.sin, X)
    assert torch.equal(before, torch.get_rng_state())


def remember(self, x):
    self.last = x * 2
    return x + 1


def fill_a_table(self, x):
    if self.table is None:
        self.table = torch.arange(3.0)
    return x * self.table


@pytest.mark.parametrize(
    ("step", "attributes"),
    [(remember, {}), (remember, {"last": X}), (fill_a_table, {"table": None})],
)
def test_what_changes_no_result_is_no_state(export, step, attributes):
    module = Stateful(step, **attributes)
    before = set(vars(module))
    assert list(export(module, X).args) == ["x"]
    assert set(vars(module)) == before


def count(self, x):
    self.kept += 1
    return x * (self.kept < 100)


def grow(self, x):
    self.kept = torch.cat([self.kept, x])
    return self.kept.max()


def smooth_from_the_first(self, x):
    self.kept = x if self.kept is None else 0.9 * self.kept + 0.1 * x
    return self.kept


@pytest.mark.parametrize(("step", "kept"), [(count, 0), (grow, X), (smooth_from_the_first, None)])
def test_state_that_is_no_tensor_of_fixed_shape_is_refused(export, step, kept):
    module = Stateful(step, kept=kept)
    with pytest.raises(ValueError, match=r"'kept'.* buffer"):
        export(module, X)
    assert module.kept is kept


def test_state_that_starts_late_is_refused(export):
    def step(self, x):
        before = self.level.clone()
        if self.has_started:
            self.level += x
        self.has_started = True
        return before

    with pytest.raises(ValueError, match="'level' on its second call but not on its first"):
        export(Stateful(step, has_started=False), X)


def test_writes_that_would_be_lost_are_refused(export):
    module = Stateful(lambda self, x: overwrite(self, x)[:2] + self.front)
    module.front = module.level[:2]
    with pytest.raises(ValueError, match="writes to 'level', whose memory 'front' shares"):
        export(module, X)
    with pytest.raises(ValueError, match=r"replaces 'state\.h' within its argument"):
        export(lambda state: (state.update(h=state["h"] + 1), state["h"] * 2)[1], {"h": X})
    with pytest.raises(ValueError, match="'x' cannot be frozen"):
        export(lambda x, y: x.add_(y), X, X, freeze="x")
