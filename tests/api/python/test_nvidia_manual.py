"""Runs the Python examples of the manual and the README, as one program."""

import re
import runpy
import unittest
from pathlib import Path

import memwall
from support import ROOT, Case

EXAMPLE = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Manual(Case):
    def test_examples(self):
        page = (ROOT / "docs/python.md").read_text()
        examples = re.findall(EXAMPLE, page)
        self.assertEqual(2 * len(examples), page.count("```"))
        examples += re.findall(EXAMPLE, (ROOT / "README.md").read_text())
        Path("test_examples.py").write_text("\n".join(examples))  # Triton reads a function from its file
        with self.warns(memwall.PointWarning, "threads=0"):
            runpy.run_path("./test_examples.py")


unittest.main()
