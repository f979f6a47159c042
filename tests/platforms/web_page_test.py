"""examples/mandelbrot_web, in headless Chromium."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from tests.cmake.project import ROOT, ProjectTest, run
from tests.platforms.toolchains import NEWEST_HIGHWAY, needs_conda_forge, newer_emscripten

# The centre and width after each action of visit.js.
VIEWS = [(-0.7, 3.2), (-0.4 + 0.4j, 1.6), (-0.4 + 0.4j, 1.28), (-0.4 + 0.4j, 2.56), (-0.7, 3.2)]
ROWS, COLUMNS, STEPS = 720, 960, 128


def steps_to_escape(c: complex) -> int:
    z = 0j
    for step in range(2 * STEPS):
        if abs(z) >= 16:
            return step
        z = z * z + c
    return 2 * STEPS


def visit(page: Path) -> list[str]:
    script = Path(__file__).with_name("visit.js").read_text()
    page.write_text(page.read_text() + f"<script>{script}</script>")
    user = "nobody" if os.geteuid() == 0 else None  # Chromium's sandbox does not run as root.
    home = page.with_name("home")
    home.mkdir()
    if user:
        shutil.chown(home, user)
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options = ["--headless", "--window-size=1200,1000", "--virtual-time-budget=60000", *offline]
    done = subprocess.run(
        ["chromium", *options, "--dump-dom", page.as_uri()],
        user=user,
        env={"HOME": str(home), "PATH": os.defpath},
        capture_output=True,
        text=True,
    )
    title = re.search("<title>([#. ]+)</title>", done.stdout)
    assert title, done.stdout + done.stderr
    return title[1].split()


class WebPage(ProjectTest):
    def check(self, highway: Path) -> None:
        self.folder.chmod(0o755)
        folders = ("-S", str(ROOT / "examples/mandelbrot_web"), "-B", str(self.folder))
        program = f"-DHLO2CPP_EXECUTABLE={self.program}"
        headers = f"-DHLO2CPP_HIGHWAY_INCLUDE_DIR={highway}/include"
        run("emcmake", "cmake", *folders, program, headers)
        run("cmake", "--build", self.folder)

        for (centre, width), picture in zip(VIEWS, visit(self.folder / "index.html"), strict=True):
            points = [
                centre + complex(column - COLUMNS / 2, ROWS / 2 - row) * width / COLUMNS
                for row in range(10, ROWS, 20)
                for column in range(10, COLUMNS, 20)
            ]
            for point, pixel in zip(points, picture, strict=True):
                # Rounding decides the fate of orbits that escape late.
                if not STEPS / 2 < (steps := steps_to_escape(point)) < 2 * STEPS:
                    self.assertEqual(pixel == "#", steps > STEPS, f"at {point}, width {width}")

    def test_zooms(self) -> None:
        self.check(Path("/usr"))

    @needs_conda_forge
    def test_zooms_with_simd(self) -> None:
        with newer_emscripten():
            self.check(NEWEST_HIGHWAY)
            self.assertIn("N_WASM", run("llvm-nm", self.folder / "libmandelbrot.a"))

    @needs_conda_forge
    def test_zooms_when_only_highway_is_too_old_for_simd(self) -> None:
        with newer_emscripten():
            self.check(Path("/usr"))
