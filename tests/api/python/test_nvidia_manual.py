"""Runs the manual's Python examples, as one program."""

import re
import runpy
import unittest
from pathlib import Path

import memwall
from support import ROOT, Case


class Manual(Case):
    def test_examples(self):
        page = (ROOT / "docs/python.md").read_text()
        examples = re.findall(r"^```python\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
        self.assertEqual(2 * len(examples), page.count("```"))
        Path("test_examples.py").write_text("\n".join(examples))  # Triton reads a function from its file
        with self.warns(memwall.PointWarning, "threads=0"):
            runpy.run_path("./test_examples.py")


unittest.main()
