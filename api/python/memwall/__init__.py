"""Predicts, explains, measures and tunes GPU kernels' memory bandwidth. See docs/python.md."""

from typing import TYPE_CHECKING

from . import _process
from ._commands import explain, measure, predict, tune
from ._kernel import Kernel
from ._results import ArrayWarning, Error, Explanation, PointWarning, Row, Rows
from ._triton import TritonKernel

__all__ = [
    "Error",
    "Explanation",
    "Kernel",
    "ArrayWarning",
    "PointWarning",
    "Row",
    "Rows",
    "TritonKernel",
    "explain",
    "measure",
    "predict",
    "tune",
]

__version__: str

if not TYPE_CHECKING:  # a checker would then accept any name

    def __getattr__(name: str) -> str:
        """The version is the library's, which is asked only when it is wanted."""
        if name != "__version__":
            raise AttributeError(f"module 'memwall' has no attribute {name!r}")
        return _process.decoded(_process.run(_process.Call("version")))
