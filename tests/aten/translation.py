"""Runs a module's translation, and compares it with eager PyTorch."""

import re

import hlo2cpp
import jax
import numpy as np
import torch
from hlo2cpp import _aten
from hlo2cpp._module import Module
from hlo2cpp._options import Options
from hlo2cpp._torch import lowering
from hlo2cpp._values import to_numpy
from torch.export.graph_signature import InputKind, OutputKind
from torch.utils import _pytree as pytree


class Function(torch.nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, *inputs):
        return self.function(*inputs)


def noise(*shape):
    return torch.randn(shape)


def capture(module, inputs):
    with _aten.recording_source_lines():
        program = torch.export.export(module, tuple(inputs))
    return _aten.decompose(program)


def lower(program, inputs):
    """The translation as JAX lowers it, and its arguments: a key, and then the graph's inputs."""
    given, stored = iter(pytree.tree_leaves(inputs)), program.state_dict | program.constants
    arrays = [
        to_numpy(next(given) if spec.kind == InputKind.USER_INPUT else stored[spec.target])
        for spec in program.graph_signature.input_specs
    ]
    arguments = jax.random.key(0), *arrays
    with jax.enable_x64(True):
        return jax.jit(lambda key, *x: _aten.run(program, x, key)).lower(*arguments), arguments


def hlo_of(module, *inputs):
    lowered, _ = lower(capture(module, inputs), inputs)
    return Module(lowered.as_text(debug_info=True).encode()).hlo()


def run_on_xla(program, inputs):
    lowered, arguments = lower(program, inputs)
    with jax.enable_x64(True):
        results = lowered.compile({"xla_backend_optimization_level": 0})(*arguments)
    specs = zip(results, program.graph_signature.output_specs, strict=True)
    return [np.asarray(result) for result, spec in specs if spec.kind == OutputKind.USER_OUTPUT]


def run_compiled(module, inputs):
    return hlo2cpp.compile(module.eval(), *inputs)(*inputs)


def check_dynamic(module, inputs, dynamic_shapes, compiled=False):
    """Has the translation checked at several sizes. Returns the names of its variables."""
    program = lowering.lower(module, tuple(inputs), {}, Options(dynamic_shapes=dynamic_shapes))
    program.evaluate()
    names = sorted(set(re.findall(rb"arg\d+_\d+", program.module.source)))
    if compiled and names:
        bounds = {name.decode(): 64 for name in names}
        hlo2cpp.compile(module, *inputs, dynamic_shapes=dynamic_shapes, bounds=bounds)
    return names


def assert_close(got, tensor):
    got, want = np.asarray(got), to_numpy(tensor)
    assert (got.dtype, got.shape) == (want.dtype, want.shape), f"{got!r} for {want!r}"
    if not (tensor.is_floating_point() or tensor.is_complex()):
        np.testing.assert_array_equal(got, want)
        return
    wide = np.complex128 if tensor.is_complex() else np.float64
    got, want = got.astype(wide), want.astype(wide)
    tolerance = max(torch.finfo(tensor.dtype).eps ** 0.6, 1e-8)
    scale = np.abs(want[np.isfinite(want)]).max(initial=0.1)
    np.testing.assert_allclose(got, want, rtol=tolerance, atol=tolerance * min(scale, 1e3))


def assert_matches_eager(module, *inputs):
    results = run_on_xla(capture(module, inputs), inputs)
    for got, want in zip(results, pytree.tree_leaves(module(*inputs)), strict=True):
        assert_close(got, want)
