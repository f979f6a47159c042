"""Follows a page from top to bottom, in the current folder. setups.md gives the rules."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from tests.docs.pages import Sample, read, samples_in, setups_of

SLOT = "@SAMPLE@\n"
COMPILERS = {"c": "cc -xc -std=c99", "cpp": "c++ -xc++ -std=c++17"}
FILE_NAME = re.compile(r"(?://|/\*) (\w+\.\w+)\b")


def shell(script: str, given: str = "") -> str:
    command = ["bash", "-eo", "pipefail", "-c", script]
    done = subprocess.run(
        command, input=given, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == 0, f"{script}\n{given}\nfailed:\n{done.stdout}"
    return done.stdout


def without_figures(text: str) -> set[str]:
    return set(re.sub(r" *\d[\d.]*( [mun]?s\b)? *", "#", text).splitlines())


class Reader:
    def __init__(self, page: str) -> None:
        self._page = page
        self._names: dict[str, Any] = {}
        self._printed = ""
        self.unused_files: set[str] = set()

    def follow(self, sample: Sample) -> None:
        if sample.language == "python":
            exec(compile(sample.text, self._page, "exec"), self._names)
        elif sample.language == "sh":
            self._printed = shell(sample.text)
            self.unused_files -= set(sample.text.split())
        elif sample.language == "text":
            if sample.remark == "varies":
                is_printed = without_figures(sample.text) <= without_figures(self._printed)
            else:
                is_printed = sample.text in self._printed
            assert is_printed, f"{sample.text}\nis no part of:\n{self._printed}"
        elif named := FILE_NAME.match(sample.text):
            Path(named[1]).write_text(sample.text)
            self.unused_files.add(named[1])
        else:
            assert sample.language in COMPILERS, f"nothing runs this:\n{sample.text}"
            flags = "-fsyntax-only -I. -Wall -Werror -Wno-unused"
            shell(f"{COMPILERS[sample.language]} {flags} -", sample.text)


def follow(page: str) -> None:
    reader, setups = Reader(page), setups_of(page)
    for sample in samples_in(read(page)):
        steps = setups[sample].samples if sample in setups else [sample]
        if sample in setups and steps and not any(SLOT in step.text for step in steps):
            steps = [*steps, sample]
        for step in steps:
            reader.follow(replace(step, text=step.text.replace(SLOT, sample.text)))
    assert not reader.unused_files, f"no command uses {reader.unused_files}"


if __name__ == "__main__":
    follow(sys.argv[1])
