"""Predicts, explains, measures and tunes GPU kernels' memory bandwidth. See docs/python.md."""

from ._commands import explain, measure, predict, tune, version
from ._kernel import Kernel
from ._results import Error, Explanation, LayoutWarning, PointWarning, Row, Rows
from ._triton import TritonKernel

__all__ = [
    "Error",
    "Explanation",
    "Kernel",
    "LayoutWarning",
    "PointWarning",
    "Row",
    "Rows",
    "TritonKernel",
    "explain",
    "measure",
    "predict",
    "tune",
    "version",
]
