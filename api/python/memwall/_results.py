"""What the commands return, raise and warn of."""

import html
import inspect
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any


class Error(Exception):
    """memwall could not do what was asked. The message says why."""


class PointWarning(UserWarning):
    """One point of a sweep failed, and has no row."""


class ArrayWarning(UserWarning):
    """A kernel sees an array's memory, and will probably not read it as the array's elements."""


for _public in (Error, PointWarning, ArrayWarning):
    _public.__module__ = "memwall"  # as tracebacks should name them


def warn(warning: Warning) -> None:
    """Blames the nearest caller outside the package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)


class Row(dict[str, Any]):
    """A row of the program's CSV. `row["params"]` is the point's label, and `row.params` has it as values."""

    params: dict[str, Any]

    def __init__(self, cells: Mapping[str, Any], params: Mapping[str, Any]) -> None:
        super().__init__(cells)
        self.params = dict(params)


class Rows(list[Row]):
    """A row for each point.

    `failures` has `case`, `params`, `profile` and `reason` for each point that has none, and `notes` has what the
    program would have said on stderr.
    """

    failures: list[Row]
    notes: list[str]

    def __init__(self, rows: Iterable[Row] = (), failures: Iterable[Row] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(rows)
        self.failures = list(failures)
        self.notes = list(notes)


@dataclass(frozen=True, repr=False)
class Explanation:
    """What `memwall explain` prints, and the same as tables."""

    text: str
    rows: Rows
    accesses: list[Row]
    fixes: list[Row]

    def __repr__(self) -> str:
        return self.text.removesuffix("\n")

    def _repr_html_(self) -> str:
        # The columns line up only if no line wraps. The classes keep a notebook from reading $...$ as mathematics.
        style = "white-space: pre; overflow-x: auto; line-height: 1.3"
        notes = "".join(f"<p><em>{html.escape(note)}</em></p>" for note in self.rows.notes)
        text = f'<pre style="{style}">{html.escape(self.text)}</pre>'
        return f'<div class="tex2jax_ignore mathjax_ignore">{notes}{text}</div>'
