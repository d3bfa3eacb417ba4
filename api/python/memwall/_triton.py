"""A launch of a Triton function. Each of its variants is compiled to PTX, and becomes one labelled input."""

import itertools
import re
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._arrays import CASE_TYPES, describe, is_array
from ._results import Error, Row
from ._study import Study
from ._triton_compiler import Compiled, Pointer, compile_launch, configure, flatten, jit_function, reason_of
from ._values import expression, is_sweep, number_text, plain, swept_values

_DTYPES = {case_type: dtype for dtype, case_type in CASE_TYPES.items() if dtype[0] in "iuf"}
_FLOAT_FORMATS = {"fp16": "e", "fp32": "f", "bf16": "f", "fp64": "d"}
_EMPTY_PTX = b".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry empty()\n{\nret;\n}\n"


class TritonKernel:
    """The launch `fn[grid](*args, **meta)`, which needs no GPU.

    A pointer is a NumPy array, a tensor, or a case's text such as "float[n]". A list sweeps any other argument, or an
    option such as num_warps. Each config of @triton.autotune is a variant too.
    """

    def __init__(
        self, fn: object, grid: Sequence[int] | Callable[[dict[str, Any]], Sequence[int]], /, *args: Any, **meta: Any
    ) -> None:
        names = jit_function(fn).arg_names
        if len(args) > len(names):
            raise Error(f"{jit_function(fn).__name__} takes {len(names)} arguments, not {len(args)}")
        self.fn, self.grid, self.args = fn, grid, dict(zip(names, args, strict=False))
        if twice := self.args.keys() & meta.keys():
            raise Error(f"{', '.join(sorted(twice))} is given both by position and by name")
        self.positional = [*self.args]
        self.args |= meta


@dataclass
class Variant:
    label: str
    args: dict[str, Any]
    fault: Exception | None  # of a heuristic or a pruner

    def params(self, texts: Sequence[str], study: Study) -> dict[str, str]:
        """Lines of [params] for those of its arguments that these expressions name."""
        words = {word for text in texts for word in re.findall(r"\w+", text)}
        return {
            name: study.labels.parameter(name, value)
            for name, value in self.args.items()
            if name in words and isinstance(value, (int, float, str))
        }


@dataclass(frozen=True)
class _Declared(Pointer):
    """A pointer to a buffer that is given in a case's words."""

    line: str = ""


def _argument(name: str, value: Any, is_constexpr: bool) -> Any:
    if isinstance(value, tuple) and not hasattr(value, "_fields"):
        return tuple(_argument(name, item, is_constexpr) for item in value)
    if isinstance(value, str) and not is_constexpr and (buffer := re.match(r"\s*(\w+)\s*\[", value)):
        return _Declared(_DTYPES.get(buffer[1], buffer[1]), line=_in_case_types(value, buffer[1]))
    return plain(value)


def _in_case_types(line: str, kind: str) -> str:
    """Triton's own names, such as bfloat16[n], say what a case's cannot."""
    return line if kind in _DTYPES else line.replace(kind, CASE_TYPES.get(kind, "uchar"), 1)


def _variants(kernel: TritonKernel, given: Mapping[str, Any], study: Study) -> Iterator[Variant]:
    pointers = {p.name for p in jit_function(kernel.fn).params if not p.is_constexpr}
    swept = {
        name: swept_values(name, value)
        for name, value in given.items()
        if is_sweep(value) and not isinstance(value, tuple) and not is_array(value)
    }
    for name, values in swept.items():
        if any(is_array(item) for value in values for _, item in flatten(name, value)):
            raise Error(f"{name}: arrays cannot be swept; give a list of TritonKernels")
    for combination in itertools.product(*swept.values()):
        point = dict(zip(swept, combination, strict=True))
        args = {name: _argument(name, value, name not in pointers) for name, value in {**given, **point}.items()}
        for chosen, whole in configure(kernel.fn, args, kernel.positional):
            pairs = (study.labels.add(name, _label_text(value), value) for name, value in (point | chosen).items())
            if isinstance(whole, Exception):
                yield Variant(" ".join(pairs), args | chosen, whole)
            else:
                yield Variant(" ".join(pairs), {name: plain(value) for name, value in whole.items()}, None)


def _label_text(value: object) -> str:
    """One word. A function's own text would have its module."""
    return "_".join(str(getattr(value, "__name__", value)).replace(", ", ",").split())


def _meeting(where: Sequence[str], name: str, variants: list[Variant]) -> list[Variant]:
    """Compiling is what a constraint should spare, so the library first applies them to an empty kernel."""
    probe = Study()
    path = probe.add_file(name + ".ptx", memoryview(_EMPTY_PTX))
    for variant in variants:
        probe.add_input(path, variant.label or None)
        probe.edit("case", {"grid": "1", "block": "1"})
        probe.edit("params", variant.params(where, probe))
    for condition in where:
        probe.call("where", condition)
    probe.call("add_profile", "h100")
    rows = probe.run("predict", 0).rows
    kept = {row["params"] or "" for row in rows + rows.failures}
    return [variant for variant in variants if variant.label in kept]


def _number_text(name: str, kind: str, value: Any) -> str:
    if kind in _FLOAT_FORMATS:
        packed = struct.pack("<" + _FLOAT_FORMATS[kind], value)
        return f"raw({(packed[2:] if kind == 'bf16' else packed).hex()})"
    if not isinstance(value, int):
        raise Error(f"{name}: memwall cannot pass a {type(value).__name__} as {kind}")
    return f"raw({struct.pack('<Q', value).hex()})" if value >= 2**63 else number_text(name, value)


def _lines_of(compiled: Compiled, pointers: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """Of [case] and of [args]."""
    keys = {"grid": expression("grid", compiled.grid), "block": str(compiled.block), "shared": str(compiled.shared)}
    args = {
        name: value.line if isinstance(value, _Declared) else pointers.get(name) or _number_text(name, kind, value)
        for name, (kind, value) in compiled.args.items()
    }
    return keys, args


def add_triton(
    study: Study, kernel: TritonKernel, changes: Mapping[str, Any], where: Sequence[str], sm_arch: int, folder: str
) -> list[Row]:
    """Returns the variants that failed. The study needs the folder until it has run."""
    fn, given = jit_function(kernel.fn), {**kernel.args, **changes}
    variants, failures = list(_variants(kernel, given, study)), []
    if where:
        variants = _meeting(where, fn.__name__, variants)
    leaves = (leaf for name, value in given.items() for leaf in flatten(name, value))
    buffers, pointers = study.add_arrays({n: describe(n, v) for n, v in leaves if is_array(v)}, keeps_alignment=True)
    for variant in variants:
        try:
            if variant.fault:
                raise variant.fault
            compiled = compile_launch(fn, kernel.grid, variant.args, sm_arch, folder)
            keys, args = _lines_of(compiled, pointers)
        except Exception as error:  # Triton's compiler raises all kinds
            cells = {"case": fn.__name__, "params": variant.label or None, "profile": None, "reason": reason_of(error)}
            failures.append(study.row(cells))
            continue
        study.add_input(study.add_file(fn.__name__ + ".ptx", memoryview(compiled.ptx.encode())), variant.label or None)
        study.edit("case", keys)
        declared = [value.line for _, value in compiled.args.values() if isinstance(value, _Declared)]
        study.edit("params", variant.params([*where, *declared], study))
        study.edit("buffers", buffers)
        study.edit("args", args)
    return failures
