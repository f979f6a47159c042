"""A test that generates and builds models in a folder of its own."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
HLO2CPP = os.environ.get("HLO2CPP_EXECUTABLE", str(HERE.parents[1] / "build/bin/hlo2cpp"))
# This machine's target alone, which builds soonest.
NATIVE = "-std=c++17 -I. -march=native -DHWY_COMPILE_ONLY_STATIC -DHWY_DISABLE_PCLMUL_AES"

needs_gcc = unittest.skipUnless(shutil.which("g++"), "needs GCC")
needs_clang = unittest.skipUnless(shutil.which("clang++"), "needs Clang")


class WorkshopTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="hlo2cpp-interface-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def attempt(self, command: str) -> "subprocess.CompletedProcess[str]":
        """In a shell, where $HLO2CPP is the program."""
        return subprocess.run(
            ["sh", "-ec", command],
            cwd=self.folder,
            env={**os.environ, "HLO2CPP": HLO2CPP, "LC_ALL": "C"},
            capture_output=True,
            text=True,
        )

    def output(self, command: str) -> str:
        done = self.attempt(command)
        self.assertEqual((done.returncode, done.stderr), (0, ""), command)
        return done.stdout.strip()

    def generate(self, body: str, folder: str = ".", computations: str = "") -> None:
        """Writes the model `m`, whose entry computation is `body`."""
        self.write(f"{folder}/m.hlo", f"HloModule m\n{computations}\nENTRY main {{\n{body}\n}}\n")
        self.output(f'cd {folder}; "$HLO2CPP" m.hlo -o m.cc')
