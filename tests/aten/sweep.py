"""Compares our translation with eager PyTorch on OpInfo, PyTorch's samples of all its operators.

It fails if an operator is wrong or crashes, or is refused and not listed in refused.txt. By default
XLA runs the translation, which is much quicker than building it as C++.

With --dynamic, every size is left to run time, and each operator is compared at several. It may
then be refused, or have its sizes fixed by torch.export, but must not be wrong or crash.
"""

import argparse
import collections
import re
import sys
import traceback
import warnings
from pathlib import Path

import jax
import numpy as np
import torch
from hlo2cpp import _aten
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils import _pytree as pytree
from translation import assert_close, capture, check_dynamic, run_compiled, run_on_xla

UNINITIALISED = re.compile(r"(new_)?empty.*|resize(_as)?_")
# Which of equal elements an index names is not specified, nor is the sign of a vector.
ONLY_THE_FIRST_RESULT = re.compile(r"mode|(nan)?median|kthvalue|topk")
UP_TO_SIGN = re.compile(r"(linalg\.)?(svd|eig|eigh)")


class Calls(torch.nn.Module):
    """Calls an operator once for each sample. The samples' tensors are its inputs."""

    def __init__(self, op, samples):
        super().__init__()
        self.name, self.function = op.name, op.op
        leaves, self.tree = pytree.tree_flatten([((s.input, *s.args), s.kwargs) for s in samples])
        self.numbers = {i: leaf for i, leaf in enumerate(leaves) if not torch.is_tensor(leaf)}
        self.examples = lambda: [leaf.detach().clone() for leaf in leaves if torch.is_tensor(leaf)]

    def forward(self, *tensors):
        leaves = list(tensors)
        for position, number in self.numbers.items():
            leaves.insert(position, number)
        results = []
        for args, kwargs in self.tree.unflatten(leaves):
            own = list(filter(torch.is_tensor, pytree.tree_leaves(self.function(*args, **kwargs))))
            own = own[:1] if ONLY_THE_FIRST_RESULT.fullmatch(self.name) else own
            results += map(torch.abs, own) if UP_TO_SIGN.fullmatch(self.name) else own
        return results


def is_dense(sample):
    leaves = pytree.tree_leaves([sample.input, sample.args, sample.kwargs])
    return all(leaf.layout == torch.strided for leaf in filter(torch.is_tensor, leaves))


def has_a_long_axis(sample):
    leaves = pytree.tree_leaves([sample.input, sample.args, sample.kwargs])
    return any(leaf.numel() > 1 for leaf in filter(torch.is_tensor, leaves))


def samples_of(op, options):
    for name in options.types:
        if op.supports_dtype(dtype := getattr(torch, name), "cpu"):
            torch.manual_seed(0)
            samples = [s for s in op.sample_inputs("cpu", dtype) if is_dense(s)]
            samples = list(filter(has_a_long_axis, samples)) if options.dynamic else samples
            spread = np.linspace(0, len(samples) - 1, min(options.samples, len(samples)))
            yield from (samples[round(i)] for i in spread)


def judge(op, options):
    """The verdict, and its reason."""
    try:
        module = Calls(op, list(samples_of(op, options)))
        wanted = module(*module.examples())
        program = capture(module, module.examples())
    except Exception as error:  # PyTorch itself cannot run or export it.
        return "skipped", repr(error)
    if not wanted:
        return "skipped", "it has no dense samples that give tensors"
    try:
        if options.compiled:
            results = run_compiled(module, module.examples())
        else:
            results = run_on_xla(program, module.examples())
    except _aten.UnsupportedError as error:
        return "refused", str(error)
    except Exception as error:
        return (
            "crashed",
            f"{error!r:.300}\n{''.join(traceback.format_tb(error.__traceback__)[-2:])}",
        )
    if _aten.is_random(program) or UNINITIALISED.fullmatch(op.name):
        return "ran", ""
    for i, (got, want) in enumerate(zip(results, wanted, strict=True)):
        try:
            assert_close(got, want)
        except AssertionError as error:
            return "wrong", f"result {i}: {' '.join(str(error).split()):.400}"
    return "right", ""


def judge_dynamic(op, options):
    """As `judge`. The translation has its own check against PyTorch."""
    try:
        samples = list(samples_of(op, options))
    except Exception as error:
        return "skipped", repr(error)
    verdicts = {}
    for sample in samples:
        module = Calls(op, [sample]).eval()
        verdict, reason = judge_at_several_sizes(module, options)
        verdicts.setdefault(verdict, reason)
    order = "wrong", "crashed", "refused", "right", "fixed", "skipped"
    return next(((v, verdicts[v]) for v in order if v in verdicts), ("skipped", "no samples"))


def judge_at_several_sizes(module, options):
    examples = module.examples()
    shapes = [[torch.export.Dim.AUTO] * x.ndim for x in examples]
    try:
        if not module(*module.examples()) or UNINITIALISED.fullmatch(module.name):
            return "skipped", "it gives nothing to compare"
    except Exception as error:
        return "skipped", repr(error)
    try:
        return (
            "right" if check_dynamic(module, examples, shapes, options.compiled) else "fixed"
        ), ""
    except _aten.UnsupportedError as error:
        return "refused", str(error)
    except Exception as error:
        if "torch.export cannot capture" in str(error) or "must be a dense" in str(error):
            return "skipped", str(error)
        trace = "".join(traceback.format_tb(error.__traceback__)[-2:])
        shown = f"{[tuple(x.shape) for x in examples]} {error!r:.400}"
        return ("wrong", shown) if "disagrees" in str(error) else ("crashed", f"{shown}\n{trace}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the operators to try; by default, all")
    parser.add_argument("--every", type=int, default=1, help="try one operator in so many")
    parser.add_argument("--first", type=int, default=0, help="the position of the first to try")
    parser.add_argument("--samples", type=int, default=4, help="of each operator and type")
    parser.add_argument("--types", type=str.split, default="float32 int64")
    parser.add_argument("--compiled", action="store_true", help="go through hlo2cpp.compile")
    parser.add_argument("--dynamic", action="store_true", help="leave the sizes to run time")
    parser.add_argument("--verbose", action="store_true", help="say why any is skipped")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)

    lines = Path(__file__).with_name("refused.txt").read_text().splitlines()
    known = {name for line in lines for name in line.partition("#")[0].split()}
    ops = [op for op in op_db if not options.names or {op.name, op.full_name} & {*options.names}]
    counts, failures = collections.Counter(), 0
    for op in ops[options.first :: options.every]:
        is_dynamic = options.dynamic and op.full_name not in known
        verdict, reason = (judge_dynamic if is_dynamic else judge)(op, options)
        counts[verdict] += 1
        failed = verdict in ("wrong", "crashed") or (
            verdict == "refused" and op.full_name not in known and not options.dynamic
        )
        failures += failed
        if failed or options.verbose:
            print(f"{verdict:8}{op.full_name}: {reason:.1000}", flush=True)
        jax.clear_caches() if counts.total() % 100 == 0 else None
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    return failures > 0 or counts["skipped"] > counts.total() / 4


if __name__ == "__main__":
    sys.exit(main())
