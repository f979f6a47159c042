"""From a JAX or PyTorch function to standalone C++. The manual is docs/python.md."""

from hlo2cpp._compile import compile
from hlo2cpp._executable import CompileError
from hlo2cpp._export import export

__all__ = ["CompileError", "compile", "export"]
