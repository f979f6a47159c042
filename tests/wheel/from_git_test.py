"""Has pip build the last commit on this system's libraries, and follows the README with it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.wheel.readme import OUTPUT, ROOT, snippet, write_example


def shell(script: str, folder: Path, activate: bool = True) -> str:
    hidden = "PYTHONPATH", "HLO2CPP_EXECUTABLE"
    variables = {name: value for name, value in os.environ.items() if name not in hidden}
    variables["HLO2CPP_CACHE_DIR"] = str(folder / "cache")
    command = ["bash", "-ec", ". env/bin/activate\n" * activate + script]
    return subprocess.check_output(command, cwd=folder, env=variables, text=True)


@pytest.fixture(scope="module")
def project(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("project")
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    shell(f"pip wheel --quiet --no-deps 'git+{ROOT.as_uri()}'", folder)
    (wheel,) = folder.glob("hlo2cpp-*-py3-none-*.whl")
    shell(f"pip install --quiet --no-compile './{wheel.name}[jax]'", folder)
    write_example(folder)
    shell("python policy.py", folder)
    return folder


def test_the_program_has_the_version_of_the_wheel(project: Path) -> None:
    version = next(project.glob("*.whl")).name.split("-")[1]
    assert shell("command -v hlo2cpp", project) == f"{project}/env/bin/hlo2cpp\n"
    assert shell("hlo2cpp --version", project).split()[-1] == version


def test_the_readme_builds_by_hand(project: Path) -> None:
    assert shell(snippet("sh", containing=OUTPUT), project) == OUTPUT


def test_cmake_finds_the_package_in_the_environment(project: Path) -> None:
    assert shell("cmake -B build >&2; cmake --build build >&2; build/app", project) == OUTPUT


def test_compile_finds_the_program_without_the_path(project: Path) -> None:
    script = "import hlo2cpp; print(hlo2cpp.compile(lambda x: x * x, 0)(12))"
    assert shell(f"env/bin/python -c '{script}'", project, activate=False) == "144\n"
