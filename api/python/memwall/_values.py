"""Python's values in a case's syntax (docs/case-files.md), and a point's label as values again."""

import math
import numbers
import os
import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from ._results import Error


def is_instance(value: object, module: str, name: str) -> bool:
    """As isinstance(value, module.name), with no need of a module that the user has not imported."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def plain(value: Any) -> Any:
    """A NumPy scalar as Python's own."""
    return value.item() if is_instance(value, "numpy", "generic") else value


def number_text(name: str, value: object) -> str:
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if not isinstance(value, numbers.Real):
        raise Error(f"{name}: expected a number or text, not {type(value).__name__}")
    if not math.isfinite(value):
        raise Error(f"{name}: {value} is not a finite number")
    # With an exponent, a case reads a whole number as an integer.
    text = repr(float(value))
    return text + "f" if "e+" in text else text


def expression(name: str, value: object) -> str:
    """A number, or text that is already in a case's syntax. Several are separated by commas."""
    if isinstance(value, (tuple, list)):
        return ", ".join(expression(name, item) for item in value)
    return value if isinstance(value, str) else number_text(name, plain(value))


def is_sweep(value: object) -> bool:
    is_single = isinstance(value, (str, bytes, Mapping)) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_single


def swept_values(name: str, values: Any) -> list[Any]:
    """One value, or each of several."""
    items = [plain(value) for value in values] if is_sweep(values) else [plain(values)]
    if not items:
        raise Error(f"{name}: the list of values is empty")
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]


def _quoted(name: str, text: str) -> str:
    if "${" in text:
        raise Error(f"{name}: a case would take the '${{' in {text!r} for a parameter")
    if "." in name:  # a profile's values take no quotes
        if "," in text:
            raise Error(f"{name}: {text!r} has a comma; give several values as a list")
        return text
    if '"' in text and "'" in text:
        raise Error(f"{name}: a case's value cannot hold both kinds of quote, as {text!r} does")
    return f"'{text}'" if '"' in text else f'"{text}"'


class Labels:
    """Remembers the values behind the text of a label such as "T=unsigned int TILE=16"."""

    def __init__(self) -> None:
        self._known: dict[str, Any] = {}

    def add(self, name: str, text: str, value: object) -> str:
        self._known[f"{name}={text}"] = value
        return f"{name}={text}"

    def parameter(self, name: str, values: object) -> str:
        """The values as a line of [params] has them. Each text is one value, whatever is in it."""
        items = swept_values(name, values)
        texts = [_quoted(name, item) if isinstance(item, str) else number_text(name, item) for item in items]
        for item in items:
            if isinstance(item, str):
                self.add(name, item, _number_or_text(item))
        # A trailing comma makes a list of one, which enters the label.
        return ", ".join(texts) + ("," if len(items) == 1 and is_sweep(values) and "." not in name else "")

    def parse(self, label: str) -> dict[str, Any]:
        known = [re.escape(pair) for pair in sorted(self._known, key=len, reverse=True)]
        choices = "|".join([*known, r"[\w.]+=.*?"])
        params = {}
        for pair in re.findall(rf"({choices})(?= [\w.]+=|\Z)", label, re.DOTALL):
            name, _, text = pair.partition("=")
            params[name] = self._known[pair] if pair in self._known else _number_or_text(text)
        return params


def _number_or_text(text: str) -> float | str:
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", text) else text
