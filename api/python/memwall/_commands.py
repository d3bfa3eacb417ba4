"""The commands: each turns its arguments into a study, and runs it."""

import math
import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ._arrays import buffers_of, describe
from ._kernel import Kernel, add_kernel
from ._mistakes import text_of, warn_of_mistakes
from ._process import Call, run
from ._results import Error, Explanation, PointWarning, Row, Rows, warn
from ._study import Study
from ._triton import TritonKernel, add_triton
from ._values import is_sweep, swept_values

Name = str | os.PathLike[str]
Input = Name | Kernel | TritonKernel
Inputs = Input | Sequence[Input]
Values = Mapping[str, Any] | None
Conditions = str | Sequence[str]

_EXACT, _NO_ADVICE, _ISOLATE, _THOROUGH = 1, 2, 4, 8  # as in memwall.h
_SM_ARCH = "compiler.sm_arch"
_DEFAULT_SM_ARCH = 90  # as for a .cu file on a profile that is not NVIDIA's
_TUNE_MEASURES = 5


def _listed(what: str, given: Any, *kinds: type) -> list[Any]:
    items = list(given) if is_sweep(given) else [given]
    for item in items:
        if not isinstance(item, kinds):
            raise Error(f"{what}: expected {' or '.join(kind.__name__ for kind in kinds)}, not {type(item).__name__}")
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]


def _add_case(study: Study, path: str, given: Mapping[str, Any]) -> None:
    study.add_input(path)
    arrays = {name: describe(name, value) for name, value in given.items()}
    warn_of_mistakes(arrays, text_of(path) if arrays and path.endswith(".ini") else "")
    if empty := [name for name, array in arrays.items() if array.low == array.high]:
        raise Error(f"{empty[0]}: a case's buffer needs at least one element")
    for buffer in buffers_of(arrays, keeps_alignment=False):
        if buffer.is_one_array:
            study.set_buffer(next(iter(buffer.offsets)), buffer)
            continue
        shared, args = study.add_arrays({name: arrays[name] for name in buffer.offsets}, keeps_alignment=False)
        study.edit("buffers", shared)
        study.edit("args", args)


@dataclass
class _Request:
    """What the commands have in common."""

    inputs: list[str | Kernel | TritonKernel]
    profiles: list[str]
    settings: Mapping[str, Any]
    where: list[str]
    arrays: Mapping[str, Any]
    measures: bool = False
    device: str | None = None
    timeout: float = 0

    @classmethod
    def of(cls, input: Inputs, profile: object, set: Values, where: Conditions, arrays: Values) -> "_Request":
        inputs = _listed("input", input, str, os.PathLike, Kernel, TritonKernel)
        if not inputs:
            raise Error("there is no input")
        profiles = _listed("profile", profile, str, os.PathLike)
        return cls(inputs, profiles, set or {}, _listed("where", where, str), arrays or {})

    def measuring(self, device: int | str | None, timeout: float | None) -> "_Request":
        if timeout is not None and not 0 < timeout < math.inf:
            raise Error(f"timeout must be a positive number of seconds, not {timeout}")
        return replace(self, measures=True, device=None if device is None else str(device), timeout=float(timeout or 0))

    def sm_archs(self) -> list[int]:
        """What Triton must compile for: one architecture, or one for each profile."""
        if not any(isinstance(input, TritonKernel) for input in self.inputs):
            return [0]
        if self.measures:
            return [run(Call("device_sm_arch", (self.device,)))]
        if _SM_ARCH in self.settings:
            archs = swept_values(_SM_ARCH, self.settings[_SM_ARCH])
            if len(archs) > 1 or not str(archs[0]).isdecimal():
                raise Error(f"for a Triton function, {_SM_ARCH} must be one number")
        else:
            archs = [run(Call("profile_get", (profile, _SM_ARCH))) for profile in self.profiles]
        return [int(arch) or _DEFAULT_SM_ARCH for arch in archs or [0]]

    def _add_inputs(self, study: Study, sm_arch: int, folder: str) -> list[Row]:
        """Returns the points that have failed already."""
        # Triton compiles its arguments in, so `set` must reach it here, and not in the library.
        is_triton = [isinstance(input, TritonKernel) for input in self.inputs]
        for_triton = {name: value for name, value in self.settings.items() if "." not in name and any(is_triton)}
        if for_triton and not all(is_triton):
            raise Error("`set` cannot serve a Triton function and another kind of input in one call")
        failures = []
        for input in self.inputs:
            if isinstance(input, TritonKernel):
                changes = {name: [*value] if is_sweep(value) else value for name, value in for_triton.items()}
                failures += add_triton(study, input, {**changes, **self.arrays}, self.where, sm_arch, folder)
            elif isinstance(input, Kernel):
                add_kernel(study, input, self.arrays)
            else:
                _add_case(study, input, self.arrays)
        for name, values in self.settings.items():
            if name not in for_triton:
                study.call("set", name, study.labels.parameter(name, values))
        return failures

    def _run_for(self, sm_arch: int, command: str, *arguments: int) -> Explanation:
        study = Study()
        with tempfile.TemporaryDirectory(prefix="memwall-") as folder:
            early = self._add_inputs(study, sm_arch, folder)
            if not study.input_count:
                raise Error(_summarise(early))
            for condition in self.where:
                study.call("where", condition)
            for profile in self.profiles:
                study.call("add_profile", profile)
            if self.measures:
                study.call("set_device", self.device, self.timeout)
            try:
                result = study.run(command, *arguments)
            except Error as error:
                raise Error(f"{error}\nBefore that, {_summarise(early)}" if early else str(error)) from None
        result.rows.failures[:0] = early
        return result

    def _run_for_each_profile(self, sm_archs: Sequence[int], command: str, *arguments: int) -> Explanation:
        parts, failures = [], []
        for profile, sm_arch in zip(self.profiles, sm_archs, strict=True):
            try:
                parts.append(replace(self, profiles=[profile])._run_for(sm_arch, command, *arguments))
            except Error as error:
                failures.append(Row({"case": None, "params": None, "profile": profile, "reason": str(error)}, {}))
        if not parts:
            raise Error(failures[0]["reason"])
        parts[-1].rows.failures += failures
        return _joined(parts)

    def run(self, command: str, *arguments: int) -> Explanation:
        sm_archs = self.sm_archs()
        if len({*sm_archs}) == 1:
            result = self._run_for(sm_archs[0], command, *arguments)
        else:
            result = self._run_for_each_profile(sm_archs, command, *arguments)
        for failure in result.rows.failures:
            warn(PointWarning(_describe(failure)))
        return result


def _describe(failure: Row) -> str:
    parts = failure["case"], failure["params"], failure["profile"] and f"on {failure['profile']}"
    return f"{' '.join(filter(None, parts))}: {failure['reason']}"


def _summarise(failures: Sequence[Row]) -> str:
    if not failures:
        return "early_config_prune left no config"
    return (f"{len(failures)} variants failed. The first: " if failures[1:] else "") + _describe(failures[0])


def _joined(parts: Sequence[Explanation]) -> Explanation:
    rows = Rows(
        (row for part in parts for row in part.rows),
        (row for part in parts for row in part.rows.failures),
        (note for part in parts for note in part.rows.notes),
    )
    accesses, fixes = [row for p in parts for row in p.accesses], [row for p in parts for row in p.fixes]
    return Explanation("\n".join(part.text for part in parts), rows, accesses, fixes)


def predict(
    input: Inputs,
    profile: Name | Sequence[Name] = "h100",
    *,
    set: Values = None,
    where: Conditions = (),
    arrays: Values = None,
    exact: bool = False,
) -> Rows:
    """Predicts each point's time and bandwidth on each profile.

    `input` is anything that the program takes, a Kernel, a TritonKernel, or a list of them. `set` gives a parameter, or
    a profile's "section.key", a value or a list of them. `where` leaves out the points at which an expression is 0.
    `arrays` replaces buffers by name. `exact` simulates every request instead of a sample.
    """
    return _Request.of(input, profile, set, where, arrays).run("predict", _EXACT if exact else 0).rows


def explain(
    input: Inputs,
    profile: Name | Sequence[Name] = "h100",
    *,
    set: Values = None,
    where: Conditions = (),
    arrays: Values = None,
    exact: bool = False,
    advice: bool = True,
) -> Explanation:
    """Says where the bandwidth goes and, with `advice`, what to change. The other arguments are predict's."""
    flags = (_EXACT if exact else 0) | (0 if advice else _NO_ADVICE)
    return _Request.of(input, profile, set, where, arrays).run("explain", flags)


def measure(
    input: Inputs,
    *,
    set: Values = None,
    where: Conditions = (),
    arrays: Values = None,
    device: int | str | None = None,
    timeout: float | None = None,
) -> Rows:
    """Times each point on a device: an index or part of a name, and by default the first GPU.

    A point fails after `timeout` seconds, 120 by default. The other arguments are predict's.
    """
    return _Request.of(input, (), set, where, arrays).measuring(device, timeout).run("measure", _ISOLATE).rows


def tune(
    input: Inputs,
    profile: Name = "h100",
    *,
    set: Values = None,
    where: Conditions = (),
    arrays: Values = None,
    exact: bool = False,
    thorough: bool = False,
    measure: int | None = None,
    device: int | str | None = None,
    timeout: float | None = None,
) -> Rows:
    """Ranks the variants, best first, and measures the first `measure`: by default 5 if a device is named, else none.

    `thorough` screens no variant with a rough sample. The other arguments are predict's and measure's.
    """
    count = measure if measure is not None else 0 if device is None else _TUNE_MEASURES
    if not 0 <= count < 2**32:
        raise Error(f"measure must be a number of variants, not {count}")
    request = _Request.of(input, [profile], set, where, arrays)
    request = request.measuring(device, timeout) if count else request
    flags = _ISOLATE | (_EXACT if exact else 0) | (_THOROUGH if thorough else 0)
    return request.run("tune", int(count), flags).rows
