"""Which result a donated argument is paired with, and writes that no result would show."""

import re

import hlo2cpp
import jax
import jax.numpy as jnp
import numpy as np
import pytest

X = np.arange(3, dtype=np.float32)
PAIR = {"x": X, "v": X}


@pytest.fixture
def aliases(tmp_path):
    """Exports a function, and returns the name of each donated argument with its result's."""

    def export(function, *args, **options):
        hlo2cpp.export(function, *args, path=tmp_path / "m.hlo", **options)
        header = (tmp_path / "m.hlo").read_text().partition("\n")[0]
        names = [name.partition("/")[2] for name in np.load(tmp_path / "m.npz")]
        count = len(jax.tree.leaves(args))
        pairs = re.findall(r"\{(\d*)\}: \((\d+),", header)
        return {names[int(argument)]: names[count + int(result or 0)] for result, argument in pairs}

    return export


@pytest.mark.parametrize(
    ("function", "args", "donate", "expected"),
    [
        (lambda x, v: {"x": x + v, "v": v - x}, (X, X), (0, 1), {"x": "x", "v": "v"}),
        (lambda x, v: {"x": x + v, "v": v - x}, (X, X), (0,), {"x": "x"}),
        (lambda x, v: {"v": v - x, "y": x + v}, (X, X), (0,), {"x": "y"}),
        (lambda x, v: (x + v, v - x), (X, X), (0, 1), {"x": "result[0]", "v": "result[1]"}),
        (
            lambda new, old: {"new": new, "old": old},
            (PAIR, PAIR),
            (1,),
            {"old_v": "old_v", "old_x": "old_x"},
        ),
        (lambda s: ({"x": -s["x"]}, s), (PAIR,), (0,), {"s_v": "result_1_v", "s_x": "result_1_x"}),
        (lambda s: (-s[0], s), ([X, X],), (0,), {"s_0": "result[1]", "s_1": "result[2]"}),
        (lambda a, s: (a, s[0]), (X, [X]), (0, 1), {"a": "result[0]", "s_0": "result[1]"}),
    ],
)
def test_a_donated_argument_pairs_by_name(aliases, function, args, donate, expected):
    assert aliases(function, *args, donate=donate) == expected
    assert aliases(jax.jit(function, donate_argnums=donate), *args) == expected


def test_a_donated_key_keeps_its_alias(aliases):
    step = jax.jit(lambda key: {"a": jax.random.bits(key, (2,)), "key": jax.random.fold_in(key, 1)})
    key = jax.random.key(0)
    assert aliases(jax.jit(step, donate_argnums=0), key) == {"key": "key"}


def test_an_effect_does_not_shift_the_pairs(tmp_path):
    def step(x, v):
        jax.debug.print("{}", x, ordered=True)
        return {"n": x.sum(), "v": v + x}

    hlo2cpp.export(step, X, X, path=tmp_path / "m.hlo", donate="v")
    text = (tmp_path / "m.hlo").read_text()
    result, argument = re.search(r"input_output_alias=\{ \{(\d)\}: \((\d),", text).groups()
    assert re.search(rf" v\.\d+ = \S+ parameter\({argument}\)", text)
    assert re.findall(r"ROOT .* tuple\((.*)\)", text)[-1].split(", ")[int(result)] == "v"


def test_a_donation_that_no_result_can_take_is_reported(aliases):
    with pytest.warns(UserWarning, match="no result can take the donated x"):
        assert aliases(lambda x: x.sum(), X, donate="x") == {}


def test_a_reference_from_outside_is_refused(aliases):
    def add(total, x):
        total[...] += x
        return total[...]

    total = jax.new_ref(jnp.zeros(3))
    for function, args in (add, (total, X)), (jax.jit(lambda x: add(total, x)), (X,)):
        with pytest.raises(ValueError, match=r"(?s)jax\.new_ref from outside.*def step"):
            aliases(function, *args)
    assert total[...].tolist() == [0, 0, 0]
    functional = aliases(lambda total, x: {"total": add(jax.new_ref(total), x)}, X, X, donate=0)
    assert functional == {"total": "total"}


@pytest.fixture
def nnx():
    # Flax lags behind JAX, and cannot always be imported beside the newest.
    return pytest.importorskip("flax.nnx", exc_type=ImportError)


@pytest.fixture
def model(nnx):
    class Counter(nnx.Module):
        def __init__(self):
            self.layer, self.calls = nnx.Linear(3, 3, rngs=nnx.Rngs(0)), nnx.Variable(jnp.zeros(()))

    return Counter()


def count(model, x):
    model.calls[...] += 1
    return model.layer(x), model.calls[...]


@pytest.mark.parametrize("transform", [None, "jit", "remat"])
def test_a_write_to_a_flax_module_is_refused(aliases, nnx, model, transform):
    wrap = getattr(nnx, transform) if transform else lambda function: function
    for freeze in (), "model":
        with pytest.raises(ValueError, match=r"(?s)writes to 'model\.calls'.*nnx\.split"):
            aliases(wrap(count), model, X, freeze=freeze)
    assert model.calls[...] == 0
    assert aliases(wrap(lambda model, x: model.layer(x)), model, X) == {}
    with pytest.raises(ValueError, match=r"(?s)module from outside.*nnx\.split"):
        aliases(lambda x: wrap(count)(model, x), X)


def test_an_attribute_of_a_flax_module_can_be_set_but_not_advanced(aliases, nnx, model):
    def advance(model, x):
        model.steps += 1
        return x * model.steps

    for start in 0, nnx.data(jnp.zeros(())):
        model.steps = start
        with pytest.raises(ValueError, match="writes to 'model"):
            aliases(advance, model, X)
    assert aliases(lambda model, x: (setattr(model, "mode", "eval"), x)[1], model, X) == {}


def test_a_flax_module_can_be_updated_functionally(aliases, nnx, model):
    graph, state = nnx.split(model)

    def step(state, x):
        model = nnx.merge(graph, state)
        return {"y": count(model, x), "state": nnx.state(model)}

    pairs = aliases(step, state, X, donate="state")
    assert len(pairs) == 3 and all(argument == result for argument, result in pairs.items())
    assert len(aliases(lambda model, x: (count(model, x), model), model, X, donate=0)) == 3
