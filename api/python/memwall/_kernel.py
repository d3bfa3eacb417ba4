"""A launch of a kernel in OpenCL C, CUDA or PTX."""

import math
import os
import re
import struct
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, TypeGuard

from ._arrays import describe, is_array
from ._mistakes import text_of, warn_of_mistakes
from ._results import Error
from ._study import Study
from ._values import expression, is_instance, is_sweep, plain, swept_values

Sizes = int | str | Sequence[int | str]

# Each language's file ending, and what marks a kernel in it.
_LANGUAGES = {
    "ptx": (".ptx", r"\.entry\s+(\w+)"),
    "cuda": (".cu", r"\b__global__\b[^{;]*?\b(?!_*(?:launch_bounds|maxnreg|cluster_dims)__)(\w+)\s*\("),
    "opencl": (".cl", r"\b(?:__)?kernel\b[^{;]*?\bvoid\s+(\w+)\s*\("),
}


@dataclass(eq=False, repr=False)
class Kernel:
    """A kernel's source, or its file's path, with its launch. The keywords are a case file's keys.

    `args` goes by the kernel's parameter names. Each is an array, a number, a list of numbers to sweep, a tuple for a
    vector or a struct, None for a null pointer, or a case's text such as "float[n]". `defines` are -D options, and
    `params` are further names. Lists sweep both, and the sizes may be expressions of them and of the numbers in `args`.
    """

    source: str | os.PathLike[str]
    args: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    grid: Sizes | None = None
    block: Sizes | None = None
    global_size: Sizes | None = None
    local_size: Sizes | None = None
    shared: int | str | None = None
    entry: str | None = None
    options: str = ""
    defines: Mapping[str, Any] = field(default_factory=dict)
    params: Mapping[str, Any] = field(default_factory=dict)
    cache: Literal["warm", "cold"] | None = None
    overread: Literal["error", "warn"] | None = None
    language: Literal["opencl", "cuda", "ptx"] | None = None
    name: str | None = None


def _is_source(source: object) -> TypeGuard[str]:
    return isinstance(source, str) and ("\n" in source or not source.endswith((".cl", ".cu", ".ptx")))


def _add_source(source: str, kernel: Kernel, study: Study) -> str:
    """Returns the path that stands for it."""
    if "\0" in source:
        raise Error("the kernel's source has a NUL character")
    if kernel.language not in (None, *_LANGUAGES):
        raise Error(f"language is 'opencl', 'cuda' or 'ptx', not {kernel.language!r}")
    code = re.sub(r"//[^\n]*|/\*.*?\*/", " ", source, flags=re.DOTALL)
    for language, (ending, mark) in _LANGUAGES.items():
        names = re.findall(mark, code)
        if kernel.language == language or names and not kernel.language:
            entry = re.match(r"(?:\w+::)*(\w+)", kernel.entry or "")
            name = kernel.name or (entry[1] if entry else names[0] if names else "kernel")
            return study.add_file(name + ending, memoryview(source.encode(errors="replace")))
    raise Error(
        f"{source[:60]!r} is neither a .cl, .cu or .ptx file nor a kernel's source; for source, give `language`"
    )


def _raw_text(value: Any) -> str | None:
    """The bytes of a number that a case cannot write."""
    number = plain(value)
    if isinstance(number, int) and 2**63 <= number < 2**64:
        return f"raw({struct.pack('=Q', number).hex()})"
    if isinstance(number, float) and not math.isfinite(number):
        packed = value.tobytes() if is_instance(value, "numpy", "generic") else struct.pack("=f", number)
        return f"raw({packed.hex()})"
    return None


def _value_text(name: str, value: Any) -> str:
    value = plain(value)
    if isinstance(value, complex):
        value = value.real, value.imag
    if isinstance(value, tuple) or is_array(value):  # a NumPy struct's field may be an array
        return "{" + ", ".join(_value_text(name, item) for item in value) + "}"
    return expression(name, value)


def _is_parameter(value: Any, args: Mapping[str, Any]) -> bool:
    """As with --arg, a scalar is one, so that the sizes may use it."""
    if isinstance(value, str):
        first = re.split(r"[\s+-]", value.strip())[0]
        is_pointer = first in args and (is_array(args[first]) or "[" in str(args[first]))
        return not is_pointer and not re.search(r"[\[{]|^\s*(raw\(|\(.*,)", value)
    return not isinstance(plain(value), (tuple, complex))


def _add_args(args: Mapping[str, Any], pointers: Mapping[str, str], params: dict[str, str], study: Study) -> None:
    lines, numbers, formulas = {}, {}, {}
    for name, value in args.items():
        if name in pointers or value is None:
            lines[name] = pointers.get(name, "null")
        elif raw := _raw_text(value):
            lines[name] = raw
        elif not _is_parameter(value, args) or not name.isidentifier() and not is_sweep(value):
            lines[name] = _value_text(name, value)
        elif name in params:
            if not isinstance(value, str) or value.strip() != name:
                raise Error(f"{name} is in `args`, and in `params` or `defines` too; give the argument as {name!r}")
            lines[name] = name
        elif isinstance(value, str):
            lines[name], formulas[name] = name, value
        else:
            lines[name] = re.sub(r"\W", "_", name)
            numbers[lines[name]] = study.labels.parameter(lines[name], value)
    study.edit("params", numbers | params | formulas)
    study.edit("args", lines)


def _define(name: str, values: object, study: Study) -> tuple[str, str]:
    """Its option, and its line of [params]."""
    if not (name.isidentifier() and name.isascii()):
        raise Error(f"{name!r} is not a macro's name")
    texts = [value for value in swept_values(name, values) if isinstance(value, str)]
    pasted = f"${{{name}}}"
    if texts and all(re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?f", text, re.IGNORECASE) for text in texts):
        pasted += "f"  # a parameter is a number, and without this 0.5f would come back as a double
    if any(re.search(r"\s", text) for text in texts):
        pasted = f'"{pasted}"'
    return f"-D{name}={pasted}", study.labels.parameter(name, values)


def add_kernel(study: Study, kernel: Kernel, replacements: Mapping[str, Any]) -> None:
    if kernel.grid is None and kernel.global_size is None:
        raise Error("a Kernel needs `grid` and `block`, or `global_size`")
    options, params = [kernel.options], {}
    if _is_source(kernel.source):
        path, text = _add_source(kernel.source, kernel, study), kernel.source
        options += ["-I."] if "include" in text else []
    else:
        path = os.fspath(kernel.source)
        text = text_of(path)
    study.add_input(path)
    for name, values in kernel.defines.items():
        option, params[name] = _define(name, 1 if values is None else values, study)
        options.append(option)
    params |= {name: study.labels.parameter(name, values) for name, values in kernel.params.items()}
    keys = {
        "grid": kernel.grid,
        "block": kernel.block,
        "global": kernel.global_size,
        "local": kernel.local_size,
        "shared": kernel.shared,
        "entry": kernel.entry,
        "options": " ".join(options).strip() or None,
        "cache": kernel.cache,
        "overread": kernel.overread,
    }
    study.edit("case", {key: expression(key, value) for key, value in keys.items() if value is not None})
    args = {**kernel.args, **replacements}
    arrays = {name: describe(name, value) for name, value in args.items() if is_array(value)}
    warn_of_mistakes(arrays, text)
    buffers, pointers = study.add_arrays(arrays, keeps_alignment=not path.endswith(".cl"))  # OpenCL aligns them all
    study.edit("buffers", buffers)
    _add_args(args, pointers, params, study)
