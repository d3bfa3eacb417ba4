"""Calls libmemwall in a process of its own.

A C call cannot be interrupted, a kernel can crash its driver, and the library can isolate a measurement only in a
process that has one thread and has used neither CUDA nor OpenCL. A fresh interpreter for each request settles all
three. It leads a process group, so that the compilers that it runs are killed with it.
"""

import marshal
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from ._results import Error

# In a wheel this is the library itself, and elsewhere a link to it.
LIBRARY = Path(__file__).absolute().with_name("libmemwall.so.1")


class Call(NamedTuple):
    """memwall_NAME(handle, *arguments), with the data and its size last if there is any."""

    name: str
    arguments: tuple[str | float | None, ...] = ()
    data: memoryview | None = None


def decoded(text: bytes) -> str:
    return text.decode(errors="replace")


def _encoded(argument: str | float | None) -> bytes | float | None:
    if not isinstance(argument, str):
        return argument
    if "\0" in argument:
        raise Error(f"{argument!r} has a NUL character")
    try:
        return argument.encode(errors="surrogateescape")
    except UnicodeError as error:
        raise Error(f"{argument!r} is not valid Unicode") from error


def _send(calls: Iterable[Call], pipe: IO[bytes]) -> None:
    with suppress(BrokenPipeError), pipe:  # the missing reply tells of a worker that died
        for name, arguments, data in calls:
            pipe.write(marshal.dumps((name, [*map(_encoded, arguments)], None if data is None else data.nbytes)))
            pipe.write(data or b"")
        pipe.write(marshal.dumps(None))


def _exchange(calls: Iterable[Call], folder: str, log: IO[bytes]) -> tuple[bytes, int]:
    """The worker's reply, which is empty if it died, and its exit status."""
    with subprocess.Popen(
        [sys.executable, "-S", LIBRARY.with_name("_worker.py"), LIBRARY, str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env=os.environ | {"TMPDIR": folder},
        start_new_session=True,
    ) as worker:
        try:
            assert worker.stdin and worker.stdout
            _send(calls, worker.stdin)
            reply = worker.stdout.read()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(worker.pid, signal.SIGKILL)
            worker.wait()
    return reply, worker.returncode


def run(*calls: Call) -> Any:
    """Makes the calls, and returns the last one's result."""
    # The folder takes the worker's temporary files, which it cannot remove if it is killed.
    with (
        tempfile.TemporaryDirectory(prefix="memwall-", ignore_cleanup_errors=True) as folder,
        tempfile.TemporaryFile() as log,
    ):
        reply, status = _exchange(calls, folder, log)
        try:
            message, result = marshal.loads(reply)
        except EOFError:
            log.seek(0)
            cause = signal.strsignal(-status) if status < 0 else f"status {status}"
            raise Error(f"memwall's process died ({cause})\n{decoded(log.read()[-2000:])}".strip()) from None
    if message is not None:
        raise Error(decoded(message))
    return result
