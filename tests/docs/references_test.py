"""What the documents point at exists, and they name every option that does."""

import inspect
import os
import re
import subprocess

import hlo2cpp
import pytest

from benchmarks import headline, report
from tests.docs.pages import PAGES, ROOT, prose_of, read

FLAG = r"(?<![\w-])--[a-z][a-z-]*[a-z]\b"
COMMANDS = "", "run", "verify", "bench", "inspect", "convert"
FOREIGN_FLAGS = {
    "--bind-to",
    "--dynamic",
    "--install",
    "--no-deps",
    "--oversubscribe",
    "--serialize",
    "--steps",
}


def code_in(page: str) -> list[str]:
    return re.findall("`([^`]+)`", prose_of(read(page)))


def anchors_of(page: str) -> set[str]:
    """As GitHub makes them. It numbers a heading that comes again."""
    anchors: set[str] = set()
    for heading in re.findall("^#+ (.*)", prose_of(read(page)), re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        anchors.add(f"{anchor}-1" if anchor in anchors else anchor)
    return anchors


def shared_options(column: int) -> set[str]:
    table = read("docs/usage.md").split("### Options")[1].split("\n#")[0]
    cells = (row.split("|")[column] for row in table.splitlines() if row.startswith("|"))
    return {name for cell in cells for name in re.findall(r"`(\w+)`", cell)}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose_of(read(page))):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\]\(([^)#]+)", read("README.md")))
    assert {page for page in PAGES if page.startswith("docs/")} <= linked


@pytest.mark.parametrize("page", PAGES)
def test_paths_and_commands_of_the_project_exist(page):
    folders = "benchmarks|compiler|examples|runtime|templates|tests|tools"
    for path in re.findall(rf"(?<![\w/])(?:{folders})/[\w/.]*\w", read(page)):
        assert (ROOT / path).exists(), path
    for benchmark in re.findall(r"benchmarks\.(\w+)", read(page)):
        assert (ROOT / f"benchmarks/{benchmark}.py").exists(), benchmark
    for command in re.findall(r"\./dev ([\w-]+)", read(page)):
        assert re.search(rf"^  {command}\b", read("dev"), re.MULTILINE), command


def test_the_architecture_has_the_compilers_folders_and_files():
    files = [f"{each}{'/' * each.is_dir()}" for each in ROOT.glob("compiler/**/*")]
    named = set(code_in("docs/architecture.md"))
    assert {f"{each.name}/" for each in ROOT.glob("compiler/*") if each.is_dir()} <= named
    for path in named:
        if re.fullmatch(r"[a-z][\w/]*(/|\.h|\.cc)", path) and not (ROOT / path).exists():
            assert any(file.endswith(f"/{path}") for file in files), path


def test_the_pages_and_the_help_have_the_same_flags():
    program = os.environ["HLO2CPP_EXECUTABLE"]
    helps = [
        subprocess.check_output([program, *f"{each} -h".split()], text=True) for each in COMMANDS
    ]
    code = "\n".join(each for page in PAGES for each in code_in(page))
    documented = set(re.findall(FLAG, code)) - FOREIGN_FLAGS
    assert documented == set(re.findall(FLAG, "".join(helps)))


def test_the_pages_have_the_keywords_of_cmake():
    synopsis = read("cmake_modules/AddHloLibrary.cmake").split("\n\n")[0]
    keywords = set(re.findall(r"\b[A-Z][A-Z_0-9]+\b", synopsis)) - {"NONE"}
    own = re.findall(r"^\| (`.*?) \|", read("docs/cmake.md").split("\n### Instr")[0], re.MULTILINE)
    assert shared_options(2) | set(re.findall(r"`([A-Z_0-9]+)", "".join(own))) == keywords


def test_the_pages_have_the_keywords_of_python():
    keywords = {
        name
        for function in (hlo2cpp.export, hlo2cpp.compile)
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.kind == parameter.KEYWORD_ONLY
    }
    assert shared_options(3) <= keywords
    assert keywords <= set(re.findall(r"\w+", " ".join(code_in("docs/python.md"))))


def test_the_pages_have_every_status():
    statuses = re.findall(r"@NAME@_(\w+) = \d+,", read("templates/header/c_interface.h.in"))
    code = "\n".join(each for page in PAGES for each in code_in(page))
    assert statuses and [status for status in statuses if status not in code] == []


def test_the_headline_follows_from_the_tables():
    """If not, run `python -m benchmarks.headline`."""
    assert report.split_at_marks(headline.README, "headline")[1] == headline.summary()
    assert headline.CHART.read_text() == headline.chart()
