"""A user's CMake project, made from the manual's snippets in a folder outside the checkout."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HLO2CPP_BUILD_DIR", ROOT / "build"))
FIND_PACKAGE = "find_package(hlo2cpp REQUIRED)"
ADD_LIBRARY = "add_hlo_library(policy policy.hlo)"


def run(*command: str | Path, cwd: Path | None = None, succeeds: bool = True) -> str:
    """Returns all that the command printed."""
    done = subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    if (done.returncode == 0) != succeeds:
        words = " ".join(map(str, command))
        raise AssertionError(f"{words} ended with status {done.returncode}:\n{done.stdout}")
    return done.stdout


def snippets(heading: str) -> list[str]:
    """The CMake code under a heading of docs/cmake.md."""
    section = (ROOT / "docs/cmake.md").read_text().split(f"# {heading}\n")[1].split("\n#")[0]
    return re.findall(r"```cmake\n(.*?)```", section, re.DOTALL)


def copy_checkout(to: Path) -> None:
    """Copies what a subproject uses, as it is now, into a git repository of its own."""
    for folder in ("cmake_modules", "compiler", "runtime", "templates"):
        shutil.copytree(ROOT / folder, to / folder)
    shutil.copy(ROOT / "CMakeLists.txt", to)
    run("git", "init", "--quiet", "--initial-branch=main", cwd=to)
    run("git", "add", ".", cwd=to)
    settings = ("-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    run("git", *settings, "commit", "--quiet", "--message=Copy", cwd=to)


class Project:
    """The manual's first project, with the given lines in place of two of its own."""

    def __init__(self, folder: Path, get: str = FIND_PACKAGE, add: str = ADD_LIBRARY) -> None:
        self.source = folder / "my app"
        self.binary = folder / "my build"
        self.source.mkdir(parents=True, exist_ok=True)
        for name in ("app.cc", "policy.hlo"):
            shutil.copy(Path(__file__).with_name(name), self.source)
        [text] = snippets("A first project")
        assert FIND_PACKAGE in text and ADD_LIBRARY in text
        self.write("CMakeLists.txt", text.replace(FIND_PACKAGE, get).replace(ADD_LIBRARY, add))

    def write(self, name: str, text: str) -> None:
        (self.source / name).write_text(text)

    def replace(self, name: str, old: str, new: str) -> None:
        text = (self.source / name).read_text()
        assert old in text, f"{name} has no {old}"
        self.write(name, text.replace(old, new))

    def configure(self, *options: str, generator: str = "Ninja", succeeds: bool = True) -> str:
        folders = ("-S", str(self.source), "-B", str(self.binary))
        return run("cmake", *folders, "-G", generator, *options, succeeds=succeeds)

    def build(self, *options: str) -> str:
        return run("cmake", "--build", self.binary, "--verbose", *options)

    def run_app(self, *launcher: str, path: str = "app") -> str:
        return run(*launcher, self.binary / path)


class ProjectTest(unittest.TestCase):
    """Gives each test an empty folder, and all of them an installed hlo2cpp."""

    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.prefix = Path(tempfile.mkdtemp(prefix="hlo2cpp prefix "))
        cls.addClassCleanup(shutil.rmtree, cls.prefix)
        run("cmake", "--install", BUILD, "--prefix", cls.prefix)

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="hlo2cpp test "))
        self.addCleanup(shutil.rmtree, self.folder)
        self.program = self.prefix / "bin/hlo2cpp"
        self.installed = f"-Dhlo2cpp_DIR={self.prefix}/share/cmake/hlo2cpp"
