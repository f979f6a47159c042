"""Uses each flag of the program, and each lasting key of its reports."""

import json
import os
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
MODULE = """HloModule sum, input_output_alias={ {}: (2, {}, may-alias) }
ENTRY main {
  constant = f32[2] parameter(0)
  fixed = f32[2] parameter(1)
  bound = f32[2] parameter(2)
  offset = f32[2] add(constant, fixed)
  ROOT total = f32[2] add(offset, bound)
}"""
COMMON: list[str | Path] = [
    *("-", "--module", "sum", "--keep-denormals", "--verify-each"),
    *("--constant", f"constant={HERE / 'constant.npy'}", "--weights", HERE / "fixed.safetensors"),
]
RUNS: list[str | Path] = [*COMMON, "--inputs", HERE / "bound.safetensors", "--threads", "1"]
ARRAY = "name type dims"
KERNEL = "number kind shape ops hlo_lines source_lines flops bytes calls"


class CommandsTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def hlo2cpp(self, *words: str | Path) -> str:
        command = [os.environ["HLO2CPP_EXECUTABLE"], *words]
        return subprocess.check_output(command, input=MODULE, text=True, cwd=self.folder)

    def assert_has(self, report: dict[str, object], keys: str) -> None:
        self.assertLessEqual(set(keys.split()), set(report))

    def test_compile(self) -> None:
        self.assertRegex(self.hlo2cpp("--version"), r"^hlo2cpp \d")
        self.hlo2cpp(*COMMON, "-o", "a.cc", "--emit=source", "--profile", "--dump-dir", "dumps")
        self.hlo2cpp(*COMMON, "--output", "b.so", "--emit=shared", "--name", "c", "--bind", "bo*")
        written = {path.name for path in self.folder.iterdir()}
        self.assertEqual(written, {"a.cc", "a.h", "a_runtime.h", "dumps", "b.so"})

    def test_run(self) -> None:
        self.hlo2cpp("run", *RUNS, "-o", "out.npz")
        with zipfile.ZipFile(self.folder / "out.npz") as archive:
            total = memoryview(archive.read("total.npy")[-8:]).cast("f")
        self.assertEqual(total.tolist(), [1110, 2220])

    def test_verify(self) -> None:
        text = self.hlo2cpp("verify", *RUNS, "--interpreter", "--tolerance", "0", "--json")
        report = json.loads(text)
        self.assert_has(report, "ok inputs reference tolerance results")
        self.assert_has(report["results"][0], ARRAY)
        self.assert_has(report["results"][0]["error"], "absolute relative mismatches")

    def test_inputs_may_have_numpys_own_names(self) -> None:
        with zipfile.ZipFile(self.folder / "in.npz", "w") as archive:
            for position in range(3):
                archive.write(HERE / "constant.npy", f"arr_{position}.npy")
        self.hlo2cpp("run", "-", "--inputs", "in.npz", "--threads", "0", "-o", "out.npz")
        with zipfile.ZipFile(self.folder / "out.npz") as archive:
            total = memoryview(archive.read("total.npy")[-8:]).cast("f")
        self.assertEqual(total.tolist(), [300, 600])

    def test_what_the_release_exported_still_opens(self) -> None:
        module, weights = HERE / "exported/step.hlo", HERE / "exported/step.safetensors"
        report = json.loads(self.hlo2cpp("verify", module, "--weights", weights, "--json"))
        self.assertEqual((report["ok"], report["reference"]), (True, "file"))
        report = json.loads(self.hlo2cpp("inspect", module, "--bind", "params*", "--json"))
        names = [weight["name"] for weight in report["weights"]]
        self.assertEqual(names, ["params_dense_kernel", "params_dense_0", "params_gain"])
        state = report["results"][-1]
        self.assertEqual((state["name"], state["alias"]), ("state", 0))

    def test_verify_fails_with_status_1(self) -> None:
        array = (HERE / "constant.npy").read_bytes()
        with zipfile.ZipFile(self.folder / "wrong.npz", "w") as archive:
            for name in ("args/constant", "args/fixed", "args/bound", "results/total"):
                archive.writestr(name + ".npy", array)
        with self.assertRaises(subprocess.CalledProcessError) as failure:
            self.hlo2cpp("verify", "-", "--module", "1", "--inputs", "wrong.npz", "--json")
        self.assertEqual(failure.exception.returncode, 1)
        report = json.loads(failure.exception.output)
        self.assert_has(report, "explanation")
        self.assert_has(report["results"][0]["error"]["worst"], "position got expected")

    def test_bad_usage_has_status_2(self) -> None:
        with self.assertRaises(subprocess.CalledProcessError) as failure:
            self.hlo2cpp("-", "--no-such-flag")
        self.assertEqual(failure.exception.returncode, 2)

    def test_bench(self) -> None:
        report = json.loads(self.hlo2cpp("bench", *RUNS, "--runs", "3", "--json"))
        self.assert_has(report, "inputs threads runs")
        self.assert_has(report["seconds"], "min p50 p90 p99 max mean")
        self.assert_has(report["kernels"][0], KERNEL + " seconds")

    def test_inspect(self) -> None:
        self.assertRegex(self.hlo2cpp("inspect", *COMMON, "--dot"), "^digraph")
        report = json.loads(self.hlo2cpp("inspect", *COMMON, "--json"))
        self.assert_has(report, "module args weights results flops bytes unfused_bytes")
        self.assert_has(report, "counts_are_exact arena_bytes thread_bytes parallel")
        self.assert_has(report["args"][0], ARRAY)
        self.assert_has(report["results"][0], ARRAY + " alias")
        self.assert_has(report["kernels"][0], KERNEL)
