"""Refuses a translation whose results are not those of eager PyTorch, but for rounding."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch

from hlo2cpp._program import Arrays, Run
from hlo2cpp._torch import comparison, diagnosis
from hlo2cpp._torch.capture import Capture
from hlo2cpp._torch.dimensions import Point
from hlo2cpp._torch.ranges import describe
from hlo2cpp._torch.rehearsal import Rehearsal, Step
from hlo2cpp._torch.signature import Role, Signature
from hlo2cpp._values import to_numpy

# For each output of a step, ours. None for one that the module leaves out.
Outputs = Sequence[np.ndarray | None]


def check(
    capture: Capture,
    cases: Sequence[tuple[Point, Rehearsal]],
    signature: Signature,
    run: Run,
) -> list[Arrays]:
    """Returns the results to expect of each case."""
    results = []
    for point, rehearsal in cases:
        try:
            results.append(_check_case(capture, rehearsal, signature, run))
        except ValueError as error:
            if point == capture.assumptions.dimensions.example:
                raise
            raise ValueError(f"where {describe(point)}, {error}") from None
    return results


def _check_case(capture: Capture, rehearsal: Rehearsal, signature: Signature, run: Run) -> Arrays:
    first = len(capture.stored)
    passed = [p for p in signature.parameters if p.role is not Role.WEIGHT]
    count = len(rehearsal.steps[0].outputs)
    next_keys: Arrays = []

    def run_step(inputs: Sequence[torch.Tensor]) -> Outputs:
        results = run(
            [
                to_numpy(inputs[p.placeholders[0] - first]) if p.placeholders else p.example
                for p in passed
            ]
        )
        next_keys[:] = results[len(signature.outputs) :]
        return list(map(dict(zip(signature.outputs, results, strict=False)).get, range(count)))

    names = dict(zip(signature.outputs, signature.all_result_names, strict=False))
    expected = _check_steps(capture, rehearsal, names, run_step)
    return [expected[i] for i in signature.outputs] + next_keys


def _check_steps(
    capture: Capture,
    rehearsal: Rehearsal,
    names: Mapping[int, str],
    run: Callable[[Sequence[torch.Tensor]], Outputs],
) -> Arrays:
    """Returns the outputs to expect of the first step: PyTorch's, where only they are right."""
    first, second = rehearsal.steps
    got = run(first.inputs)
    free = _compare(capture, first, got, names, "the model acts differently when it is traced")
    if rehearsal.state or rehearsal.also_changed:
        got_next = run(second.inputs)
    else:
        # The translation would only repeat itself, so just what eager did not repeat is left.
        outputs = zip(got, first.outputs, second.outputs, free, strict=True)
        got_next = [
            None if is_free or once.tobytes() == twice.tobytes() else ours
            for ours, once, twice, is_free in outputs
        ]
    kept = f"in '{rehearsal.also_changed[0]}' " if rehearsal.also_changed else ""
    cause = f"the model keeps something {kept}between calls; make that a buffer from the start"
    _compare(capture, second, got_next, names, cause)
    choices = zip(got, first.outputs, free, strict=True)
    return [ours if is_free and ours is not None else want for ours, want, is_free in choices]


def _compare(
    capture: Capture, step: Step, got: Outputs, names: Mapping[int, str], cause: str
) -> list[bool]:
    """Returns whether each output differs, by a choice that was ours to make."""
    pairs = {i: (ours, step.outputs[i]) for i, ours in enumerate(got) if ours is not None}
    for i, (ours, want) in pairs.items():
        if (ours.dtype, ours.shape) != (want.dtype, want.shape):
            raise ValueError(
                f"the translation disagrees with PyTorch: '{names[i]}' is {ours.dtype}"
                f"{list(ours.shape)} for {want.dtype}{list(want.shape)}, since {cause}"
            )
    differing = [i for i, pair in pairs.items() if comparison.mismatches(*pair).any()]
    if not differing:
        return [False] * len(got)

    module, inputs = capture.program.graph_module, [*capture.stored, *step.inputs]
    free = diagnosis.compare_each_op(module, inputs)
    if unexplained := [i for i in differing if not free[i]]:
        # Each op is right, but an ill-conditioned model magnifies their rounding.
        traced = diagnosis.run_exactly(module, inputs)
        runs = diagnosis.run_with_noise(module, inputs)
    for i in unexplained:
        (ours, want), slack = pairs[i], comparison.noise(traced[i], [run[i] for run in runs])
        if (where := comparison.mismatches(ours, want, slack=slack)).any():
            if not comparison.mismatches(traced[i], want, slack=slack).any():
                cause = "each op agrees but the compiled whole does not, which is a bug in hlo2cpp"
            elif op := diagnosis.first_changed_op(capture, step.inputs):
                cause = f"PyTorch's decomposition of {op} differs from that op"
            raise ValueError(
                f"the translation disagrees with PyTorch: '{names[i]}' is "
                f"{comparison.describe(ours, want, where)}, since {cause}"
            )
    return [i in differing and free[i] for i in range(len(got))]
