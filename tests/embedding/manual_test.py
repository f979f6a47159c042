"""Follows the manual on embedding, weights, state and sizes, in a folder that has the modules."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ.get("HLO2CPP_BUILD_DIR", ROOT / "build"))


class ManualTest(unittest.TestCase):
    def follow(self, page: str) -> None:
        """Saves each other block under the name in its first line, and runs each shell block.

        A text block is what the shell block before it prints, and Python is part of export.py.
        """
        folder = Path(tempfile.mkdtemp(prefix="hlo2cpp manual "))
        self.addCleanup(shutil.rmtree, folder)
        for name in ("net.hlo", "net.npz", "net.safetensors", "meter.hlo", "start.hlo", "step.hlo"):
            shutil.copy(HERE / name, folder)
        environment = {**os.environ, "PATH": f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
        self.assertIn("text", dict(blocks))
        printed = ""
        for language, text in blocks:
            if language == "sh":
                done = subprocess.run(
                    ["sh", "-ec", text], cwd=folder, env=environment, capture_output=True, text=True
                )
                self.assertEqual((done.returncode, done.stderr), (0, ""), text)
                printed = done.stdout
            elif language == "text":
                self.assertEqual(printed, text)
            elif language == "python":
                self.assertIn(text, (HERE / "export.py").read_text())
            else:
                (folder / text.split()[1]).write_text(text)

    def test_embedding(self) -> None:
        self.follow("embedding.md")

    def test_weights(self) -> None:
        self.follow("weights.md")

    def test_state(self) -> None:
        self.follow("state.md")

    def test_sizes(self) -> None:
        self.follow("sizes.md")
