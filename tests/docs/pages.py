"""The project's documents, their fenced samples, and what setups.md says of those."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(
    str(file.relative_to(ROOT))
    for pattern in ("*.md", "docs/*.md", "examples/**/README.md")
    for file in ROOT.glob(pattern)
)
FENCE = re.compile(r"^ *```(\w*) ?(.*)\n((?:.*\n)*?) *```$", re.MULTILINE)


@dataclass(frozen=True)
class Sample:
    language: str
    remark: str  # What follows the language on the fence.
    text: str


@dataclass(frozen=True)
class Setup:
    samples: list[Sample]  # Without any, the page's sample is not run.
    reason: str


def read(page: str) -> str:
    return (ROOT / page).read_text()


def samples_in(text: str) -> list[Sample]:
    return [Sample(*parts) for parts in FENCE.findall(text)]


def prose_of(text: str) -> str:
    return FENCE.sub("", text)


def sections(text: str, marker: str) -> dict[str, str]:
    _, *parts = re.split(rf"^{marker} (.*)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


SETUPS = sections(read("tests/docs/setups.md"), "##")


def setups_of(page: str) -> dict[Sample, Setup]:
    setups = {}
    for heading, body in sections(SETUPS.get(page, ""), "###").items():
        setup = Setup(samples_in(body), prose_of(body).strip())
        assert setup.samples or setup.reason, f"{heading} has neither a set-up nor a reason"
        for words in re.findall("`(.+?)`", heading):
            found = [sample for sample in samples_in(read(page)) if words in sample.text]
            assert len(found) == 1, f"{len(found)} samples of {page} have '{words}'"
            assert found[0] not in setups, f"the sample with '{words}' has two set-ups"
            setups[found[0]] = setup
    return setups
