"""A memwall_study, as the list of calls that makes it."""

import json
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from ._arrays import Array, Buffer, buffers_of
from ._process import Call, decoded, run
from ._results import Explanation, Row, Rows
from ._values import Labels


class Study:
    def __init__(self) -> None:
        self.labels = Labels()
        self.input_count = 0
        self._calls: list[Call] = []
        self._file_count = 0

    def call(self, name: str, *arguments: str | float | None, data: memoryview | None = None) -> None:
        self._calls.append(Call("study_" + name, arguments, data))

    def add_file(self, name: str, data: memoryview) -> str:
        """Returns a path for it that no other has."""
        self._file_count += 1
        path = str(PurePath(f"memory-{self._file_count}", name))
        self.call("add_file", path, data=data)
        return path

    def add_input(self, path: str, label: str | None = None) -> None:
        self.call("add_input", path, label)
        self.input_count += 1

    def edit(self, section: str, lines: Mapping[str, str]) -> None:
        """Sets lines of the latest input."""
        for key, value in lines.items():
            self.call("edit", self.input_count - 1, section, key, value)

    def set_buffer(self, name: str, buffer: Buffer) -> None:
        self.call("set_buffer", self.input_count - 1, name, buffer.type, data=buffer.data)

    def add_arrays(self, arrays: Mapping[str, Array], keeps_alignment: bool) -> tuple[dict[str, str], dict[str, str]]:
        """Returns the lines of [buffers] and of [args] that pass them, for any number of inputs."""
        shared, args = {}, dict.fromkeys(arrays, "null")
        for buffer in buffers_of(arrays, keeps_alignment):
            line = f"{buffer.type}[] from {self.add_file('array.bin', buffer.data)}"
            if buffer.is_one_array:
                args |= dict.fromkeys(buffer.offsets, line)
                continue
            name = "_".join([*buffer.offsets][:3]).replace(".", "_") + "_memory"
            shared[name] = line
            args |= {arg: f"{name} + {offset}" for arg, offset in buffer.offsets.items()}
        return shared, args

    def run(self, command: str, *arguments: int) -> Explanation:
        """All of the result, whose text is empty unless the command is explain."""
        result = run(*self._calls, Call("study_" + command, arguments))
        rows, failures, accesses, fixes = (
            [self.row(cells) for cells in json.loads(decoded(result[table]))]
            for table in ("rows", "failures", "accesses", "fixes")
        )
        notes = decoded(result["notes"]).splitlines()
        return Explanation(decoded(result["explanation"]), Rows(rows, failures, notes), accesses, fixes)

    def row(self, cells: Mapping[str, Any]) -> Row:
        return Row(cells, self.labels.parse(cells.get("params") or ""))
