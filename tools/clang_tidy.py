"""Runs clang-tidy on C++ files, a build target's at a time.

clang-tidy spends most of its time in the system's headers, so the files of a target are joined into
one translation unit, which reads them once. A file that does not compile beside the others, as when
two have a local name in common, is checked alone.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
COMPILE_ERROR = re.compile(r"^(.+?):\d+:\d+: error: .*\[clang-diagnostic-error\]$", re.MULTILINE)
# One Highway target shows all but a few lines of the runtime.
EXTRA_FLAGS = ("-DHWY_COMPILE_ONLY_STATIC", "-ferror-limit=0")


class Target(NamedTuple):
    object_folder: str
    flags: tuple[str, ...]


def read_targets(build: Path) -> dict[Path, Target]:
    """Gives the target of each C++ source, and of each folder that holds one."""
    targets = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.suffix != ".cc":
            continue
        # Clang cannot read GCC's precompiled headers.
        command = re.sub(r" -Winvalid-pch| -include \S*cmake_pch\S*", "", entry["command"])
        words = shlex.split(command)
        output = words.index("-o")
        targets[source] = Target(words[output + 1].partition(".dir/")[0], tuple(words[1:output]))
        targets.setdefault(source.parent, targets[source])
    return targets


def find_target(file: Path, targets: dict[Path, Target]) -> Target | None:
    """A header goes with the nearest sources above it, their tests, or else sources below it."""
    if file.suffix != ".h":
        return targets.get(file)
    for folder in file.relative_to(ROOT).parents:
        if target := targets.get(ROOT / folder) or targets.get(ROOT / "tests" / folder):
            return target
    return next((target for path, target in targets.items() if file.parent in path.parents), None)


def check(target: Target, files: list[Path]) -> str:
    """Returns the findings, or nothing if the files pass."""
    with tempfile.NamedTemporaryFile("w", suffix=".cc") as unit:
        unit.writelines(f'#include "{file}"  // NOLINT\n' for file in files)
        unit.flush()
        tidy = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit.name]
        run = subprocess.run(
            [*tidy, "--", *target.flags, *EXTRA_FLAGS], capture_output=True, text=True
        )
    if run.returncode == 0:
        return ""
    broken = {Path(name) for name in COMPILE_ERROR.findall(run.stdout)}
    if not broken or len(files) == 1:
        return run.stdout or run.stderr or f"clang-tidy ended with status {run.returncode}\n"
    alone = [file for file in files if file in broken] or files
    together = [file for file in files if file not in alone]
    batches = [together, *([file] for file in alone)]
    return "".join(check(target, batch) for batch in batches if batch)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the configured build folder")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    targets = read_targets(arguments.build)
    batches = defaultdict(list)
    # Sources come first, since they may configure the headers.
    for file in sorted((file.resolve() for file in arguments.files), key=lambda file: file.suffix):
        if file.is_file() and (target := find_target(file, targets)):
            batches[target].append(file)
        elif file.suffix in (".cc", ".h"):
            parser.error(f"{file} is in no target; tests/lint is for such files")

    failed = False
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for findings in pool.map(check, batches.keys(), batches.values()):
            print(findings, end="", flush=True)
            failed |= bool(findings)
    count = sum(map(len, batches.values()))
    print(f"clang-tidy {'found faults in some of' if failed else 'passed on'} {count} files.")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
