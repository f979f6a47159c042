"""A Debian root with only Python and g++. It is made once, and entered with no network."""

import shutil
import subprocess

from tests.cmake.project import ROOT, run

WORK = ROOT / "build/wheel"
DEBIAN = WORK / "debian"
HOME = DEBIAN / "root"
PYTHON_VERSION = "3.11"  # That of Debian 12.


def prepare(*requirements: str) -> None:
    """Leaves the home folder empty, but for wheels/, where pip there finds these packages."""
    made = WORK / "debian.done"
    if not made.exists():
        shutil.rmtree(DEBIAN, ignore_errors=True)
        packages = "--variant=minbase", "--include=python3-venv,g++"
        run("debootstrap", *packages, "bookworm", DEBIAN, "http://deb.debian.org/debian")
        made.touch()
    shutil.rmtree(HOME)
    for_debian = "--only-binary=:all:", f"--python-version={PYTHON_VERSION}"
    run(WORK / "python/bin/pip", "download", *for_debian, "-d", HOME / "wheels", *requirements)


def shell(script: str) -> str:
    """Runs the script in the home folder, and returns its standard output."""
    isolated = "--net", "--pid", "--fork", "--mount-proc", f"--root={DEBIAN}", "--wd=/root"
    variables = "HOME=/root", "PATH=/usr/bin", "PIP_NO_INDEX=1", "PIP_FIND_LINKS=/root/wheels"
    command = ["unshare", *isolated, "env", "-i", *variables, "bash", "-ec", script]
    return subprocess.check_output(command, text=True)
