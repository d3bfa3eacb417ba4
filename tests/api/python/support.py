"""What the test modules share."""

import csv
import io
import subprocess
import unittest
import warnings
from contextlib import contextmanager
from pathlib import Path

import memwall

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = Path(memwall.__file__).parents[2] / "memwall"

COPY = """
kernel void copy(global const float *in, global float *out, int stride)
{
    out[get_global_id(0)] = in[get_global_id(0) * stride];
}
"""


def copy_kernel(stride=1, **keywords):
    args = {"in": "float[8Ki]", "out": "float[1Ki]", "stride": stride}
    return memwall.Kernel(COPY, args, **{"global_size": 1024} | keywords)


def program(*arguments):
    return subprocess.run([PROGRAM, *arguments], check=True, capture_output=True, text=True).stdout


def program_rows(*arguments):
    return list(csv.DictReader(io.StringIO(program(*arguments, "--format", "csv"))))


def column(rows, name):
    return [row[name] for row in rows]


class Case(unittest.TestCase):
    def setUp(self):
        for category in (memwall.PointWarning, memwall.ArrayWarning):
            warnings.simplefilter("error", category)

    def refuses(self, text):
        return self.assertRaisesRegex(memwall.Error, text)

    @contextmanager
    def warns(self, category, *texts):
        """Exactly these warnings, each blamed on the test."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", category)
            yield
        self.assertEqual(len(caught), len(texts), [str(warning.message) for warning in caught])
        for warning, text in zip(caught, texts, strict=True):
            self.assertRegex(str(warning.message), text)
            self.assertIs(warning.category, category)
            self.assertRegex(warning.filename, r"/test_\w+\.py$")
