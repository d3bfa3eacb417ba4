"""The program that calls libmemwall for one request. _process.py starts it, and says why.

Its start-up is paid on every call, so it imports little, and nothing of the package.
"""

import ctypes
import marshal
import os
import sys
from ctypes import c_char_p, c_double, c_int, c_size_t, c_uint, c_void_p

TYPE_CHECKING = False  # importing typing would double the start-up
if TYPE_CHECKING:
    from typing import Any

PR_SET_PDEATHSIG, SIGKILL = 1, 9
TABLES = ("rows", "failures", "accesses", "fixes")  # in memwall_table's order

# Each function's result, and then its parameters.
SIGNATURES: "dict[str, tuple[Any, ...]]" = {
    "version": (c_char_p,),
    "error": (c_char_p,),
    "profile_open": (c_void_p, c_char_p),
    "profile_get": (c_double, c_void_p, c_char_p),
    "device_sm_arch": (c_int, c_char_p),
    "study_new": (c_void_p,),
    "study_add_file": (c_int, c_void_p, c_char_p, c_char_p, c_size_t),
    "study_add_input": (c_int, c_void_p, c_char_p, c_char_p),
    "study_edit": (c_int, c_void_p, c_int, c_char_p, c_char_p, c_char_p),
    "study_set_buffer": (c_int, c_void_p, c_int, c_char_p, c_char_p, c_char_p, c_size_t),
    "study_set": (c_int, c_void_p, c_char_p, c_char_p),
    "study_where": (c_int, c_void_p, c_char_p),
    "study_add_profile": (c_int, c_void_p, c_char_p),
    "study_set_device": (c_int, c_void_p, c_char_p, c_double),
    "study_predict": (c_void_p, c_void_p, c_uint),
    "study_explain": (c_void_p, c_void_p, c_uint),
    "study_measure": (c_void_p, c_void_p, c_uint),
    "study_tune": (c_void_p, c_void_p, c_uint, c_uint),
    "result_json": (c_char_p, c_void_p, c_int),
    "result_explanation": (c_char_p, c_void_p),
    "result_notes": (c_char_p, c_void_p),
}


class Failure(Exception):
    """Holds the library's message."""


class Library:
    """Nothing is freed, since the process ends with the request."""

    def __init__(self, path: str) -> None:
        self.functions = ctypes.CDLL(path)
        self.study = self.call("study_new")

    def call(self, name: str, *arguments: object) -> "Any":
        function = getattr(self.functions, "memwall_" + name)
        function.restype, *parameters = SIGNATURES[name]
        function.argtypes = parameters
        result = function(*arguments)
        if result is None or result == -1:
            raise Failure(self.call("error"))
        return result

    def answer(self, name: str, *arguments: object) -> object:
        if name == "profile_get":
            return self.call(name, self.call("profile_open", arguments[0]), arguments[1])
        if not name.startswith("study_"):
            return self.call(name, *arguments)
        result = self.call(name, self.study, *arguments)
        if SIGNATURES[name][0] is c_int:
            return result
        tables = {table: self.call("result_json", result, number) for number, table in enumerate(TABLES)}
        return tables | {text: self.call("result_" + text, result) for text in ("explanation", "notes")}


def serve(path: str) -> "Any":
    """Makes each call on stdin, and gives the last one's result. A call's data follows it, and is passed last."""
    library, requests, result = Library(path), sys.stdin.buffer, None
    while call := marshal.load(requests):
        name, arguments, size = call
        result = library.answer(name, *arguments, *(() if size is None else (requests.read(size), size)))
    return result


def main(path: str, parent: str) -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(SIGKILL))
    if os.getppid() != int(parent):
        return
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # a kernel may print
        reply: tuple[bytes | None, Any]
        try:
            reply = (None, serve(path))
        except Failure as failure:
            reply = (failure.args[0], None)
        except OSError as failure:
            reply = (os.fsencode(f"cannot load libmemwall: {failure}"), None)
        while sys.stdin.buffer.read(1 << 20):  # the parent writes all before it reads
            pass
        marshal.dump(reply, replies)


if __name__ == "__main__":
    main(*sys.argv[1:])
