"""A plugin that gives pytest `--every N`, for suites in which each case builds a library."""

import collections
import itertools

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--every", type=int, default=1, metavar="N", help="run every Nth case of each test function"
    )


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    positions: dict[str, itertools.count[int]] = collections.defaultdict(itertools.count)
    kept: list[pytest.Item] = []
    left_out: list[pytest.Item] = []
    for item in items:
        position = next(positions[item.nodeid.partition("[")[0]])
        (left_out if position % config.getoption("every") else kept).append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept
