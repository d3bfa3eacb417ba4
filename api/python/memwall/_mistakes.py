"""Warns of arrays that a kernel would misread without failing, so that the prediction would be of other data.

Each may be meant, so none is an error. Types are compared only where the text declares one plainly.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from ._arrays import Array
from ._results import ArrayWarning, warn

# What a declared type's numbers are, whatever their sign. Bytes may stand for anything.
_DTYPES = {"short": "int16", "int": "int32", "unsigned": "int32", "long": "int64", "size_t": "int64"}
_DTYPES |= {"half": "float16", "float": "float32", "double": "float64"}
_DTYPES |= {f"int{bits}_t": f"int{bits}" for bits in (16, 32, 64)}


def text_of(path: str) -> str:
    """The library reports a file that cannot be read, and must be the only reader of a pipe."""
    try:
        return Path(path).read_text(errors="replace") if Path(path).is_file() else ""
    except (OSError, ValueError):
        return ""


def _declared_type(name: str, text: str) -> str | None:
    """From a kernel's `const int *__restrict__ name`, or a case's `name = int[n]`."""
    name = re.escape(name)
    pointers = re.findall(rf"(\w+)(?:\s+const)?\s*\*\s*(?:(?:const|_*restrict_*)\s+)*{name}\s*[,)]", text)
    types = {*pointers, *re.findall(rf"^[ \t]*{name}\s*=\s*(\w+)\[", text, re.MULTILINE)}
    return types.pop() if len(types) == 1 else None


def warn_of_mistakes(arrays: Mapping[str, Array], text: str) -> None:
    """`text` is the kernel or the case that takes them."""
    for name, array in arrays.items():
        if not array.is_dense:
            advice = "Unless the kernel knows the strides, give a copy"
            warn(ArrayWarning(f"{name} is a strided view, and the kernel sees the memory under it. {advice}"))
        declared = _declared_type(name, text) or ""
        wanted = _DTYPES.get(re.sub(r"^u(?=short|int|long)|\d+$", "", declared))
        held = array.dtype.removeprefix("u")
        if wanted and held != wanted and held in _DTYPES.values():
            warn(ArrayWarning(f"{name} is declared as {declared}, but holds {array.dtype}, which is not converted"))
