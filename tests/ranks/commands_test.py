"""Runs hlo2cpp's commands on partitioned modules. Those that run one start mpirun themselves."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ALL = "channel_id=1, use_global_device_ids=true, replica_groups={{0,1,2,3}}"
SUM = "sum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = f32[] add(a, b) }"


def hlo2cpp(*arguments: str | Path, ranks: int = 0) -> subprocess.CompletedProcess[str]:
    launcher = [*shlex.split(os.environ.get("MPIRUN", "mpirun")), "-n", str(ranks)] if ranks else []
    command = [*launcher, os.environ["HLO2CPP_EXECUTABLE"], *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=280, check=False)


class Commands(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def report(self, *arguments: str | Path, ranks: int = 0) -> Any:
        run = hlo2cpp(*arguments, "--json", ranks=ranks)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        return json.loads(run.stdout)

    def module(self, body: str, header: str = "num_partitions=4", name: str = "m") -> Path:
        file = self.folder / f"{name}.hlo"
        file.write_text(f"HloModule m, {header}\n{SUM}\nENTRY main {{\n{body}\n}}\n")
        return file

    def test_every_form_agrees_with_the_interpreter(self) -> None:
        run = hlo2cpp("verify", HERE / "forms.hlo")
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
        # With no colour, though mpirun gives each rank a terminal.
        self.assertRegex(run.stdout, r"(?s)^All 4 ranks were checked.*\nAll results match\.\n$")

    def test_bench_joins_the_ranks_of_the_users_own_mpirun(self) -> None:
        report = self.report("bench", HERE / "rotate.hlo", "--runs", "7", ranks=2)
        self.assertEqual((report["runs"], report["ranks"]), (7, 2))

    def test_the_wrong_number_of_ranks_is_named(self) -> None:
        run = hlo2cpp("verify", HERE / "rotate.hlo", ranks=1)
        self.assertNotEqual(run.returncode, 0)
        self.assertIn("is for 2 ranks, but MPI has started 1", run.stderr)

    def test_small_collectives_travel_as_one_while_other_work_is_done(self) -> None:
        report = self.report(
            "inspect",
            self.module(f"""
                x = f32[3] parameter(0)  y = f32[5] parameter(1)  w = f32[99,99] parameter(2)
                square = dot(w, w), lhs_contracting_dims={{1}}, rhs_contracting_dims={{0}}
                a = f32[3] all-reduce(x), {ALL}, to_apply=sum
                b = f32[20] all-gather(y), {ALL}, dimensions={{0}}
                later = f32[3] all-reduce(a), {ALL}, to_apply=sum
                ROOT r = tuple(square, b, later)"""),
        )
        keys = "arrays", "messages", "bytes_each", "overlapped"
        transfers = [[each[key] for key in keys] for each in report["traffic"]["transfers"]]
        self.assertEqual(transfers, [[2, 3, 32, True], [1, 3, 12, False]])
        self.assertEqual((report["traffic"]["messages"], report["traffic"]["bytes"]), (6, 132))
        kinds = [kernel["kind"] for kernel in report["kernels"]]
        self.assertEqual(kinds[:3], ["start-transfer", "dot", "finish-transfer"])

    def test_a_long_sum_sends_under_twice_its_array(self) -> None:
        body = f"x = f32[40000] parameter(0) ROOT y = f32[40000] all-reduce(x), {ALL}, to_apply=sum"
        self.assertEqual(self.report("inspect", self.module(body))["traffic"]["bytes"], 240000)

    def test_a_module_from_before_partitioning_needs_no_mpi(self) -> None:
        module = self.module("x = f32[8] parameter(0), sharding={devices=[4]<=[4]} y = negate(x)")
        self.assertEqual(hlo2cpp(module, "-o", self.folder / "m.cc").returncode, 0)
        for name in "m.cc", "m.h", "m_runtime.h":
            self.assertNotRegex((self.folder / name).read_text(), r"\bMPI_|mpi\.h")

    def test_faults_are_refused_at_their_line(self) -> None:
        flat = "channel_id=1, use_global_device_ids=true"
        gather = f"f32[12] all-gather(x), {flat}, dimensions={{0}}, replica_groups="
        permute = "f32[6] collective-permute(x), channel_id=1, source_target_pairs="
        for op, cause in {
            gather + "{{0,1},{2,4}}": "names device 4, but the module has only 4",
            gather + "{{0,1},{1,2}}": "names device 1 twice",
            gather + "{{0,1}}": "has device 2 in none of its groups",
            gather + "{{0,1,2},{3}}": "needs groups of one size",
            gather + "[1,4]<=[4]": "give f32[24]",
            gather + "[2,3]<=[4]": "groups times members",
            gather + "[2,2]<=[2,2]T(1,1)": "each dimension",
            gather + "[2,2]<=[99999999999,2]": "from 1 to 16384",
            gather + "mesh['x'=4] {'x','x':(1)2}": "overlaps",
            gather + "mesh['x'=4] {'x':(1)3}": "no usable size",
            "f32[6] all-to-all(x), channel_id=1, dimensions={0}": "cannot split",
            permute + "{{0,1},{2,1}}": "names partition 1 twice",
            "f32[6] collective-permute-start(x), source_target_pairs={{0,0}}": "(operands, result",
        }.items():
            with self.subTest(op):
                run = hlo2cpp("inspect", self.module(f"x = f32[6] parameter(0)\ny = {op}"))
                self.assertEqual(run.returncode, 1)
                self.assertIn("m.hlo:5:", run.stderr)
                self.assertIn(cause, run.stderr)

    def test_functions_need_one_number_of_ranks(self) -> None:
        run = hlo2cpp("inspect", HERE / "rotate.hlo", self.module("id = u32[] partition-id()"))
        self.assertIn("'rotate' is for 2 ranks, but 'm' is for 4", run.stderr)

    def test_freestanding_code_has_no_ranks(self) -> None:
        body = f"x = f32[6] parameter(0) y = f32[6] all-reduce(x), {ALL}, to_apply=sum"
        module = self.module(body, "num_partitions=4")
        self.assertIn("needs MPI", hlo2cpp("inspect", module, "--freestanding").stderr)

    def test_sizes_must_be_fixed(self) -> None:
        body = f"x = f32[n] parameter(0) y = f32[n] all-reduce(x), {ALL}, to_apply=sum"
        module = self.module(body, "num_partitions=4, hlo2cpp_sizes={n}")
        self.assertIn("fix them with --size", hlo2cpp("inspect", module, "--bound", "n=9").stderr)
        self.assertEqual(self.report("inspect", module, "--size", "n=9")["traffic"]["bytes"], 108)
