"""Finds the public functions of the installed JAX."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

PACKAGES = ("jax.numpy", "jax.lax", "jax.nn", "jax.scipy", "jax.random")


def _modules(name: str) -> Iterator[ModuleType]:
    module = importlib.import_module(name)
    yield module
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not child.name.startswith("_"):
            yield from _modules(f"{name}.{child.name}")


def public_functions() -> dict[str, Callable[..., Any]]:
    """By full name. JAX serves deprecated ones through `__getattr__`, so they are left out."""
    return {
        f"{module.__name__}.{name}": value
        for package in PACKAGES
        for module in _modules(package)
        for name, value in vars(module).items()
        if not name.startswith("_") and callable(value) and not inspect.isclass(value)
    }
