"""The commands, their inputs and their results."""

import html
import os
import pickle
import unittest
from pathlib import Path

import memwall
import numpy
from support import COPY, ROOT, Case, column, copy_kernel, program, program_rows

TRANSPOSE = ROOT / "examples/cuda/transpose-ptx.ini"

TABLE_CASE = """
[case]
kernel = copy.cl
global = length(table)
[params]
table = none.txt
[args]
in = float[] from table
out = float[length(table)]
stride = 1
"""


class Commands(Case):
    def test_thorough_tuning_screens_nothing(self):
        sizes = {"bytes": [4096 * k for k in range(1, 27)]}
        self.assertIn("rough", column(memwall.tune("size-copy", set=sizes), "sample"))
        self.assertEqual(set(column(memwall.tune("size-copy", set=sizes, thorough=True), "sample")), {"full"})

    def assert_same_as_csv(self, rows, printed):
        self.assertEqual([list(row) for row in rows], [list(row) for row in printed])
        for row, cells in zip(rows, printed, strict=True):
            for name, text in cells.items():
                try:
                    self.assertEqual(row[name], float(text), name)
                except ValueError:
                    self.assertEqual(row[name], text or None, name)

    def test_rows_are_the_programs(self):
        rows = memwall.predict(TRANSPOSE, ["h100", "v100"], set={"n": [64, 128], "l2.bytes": "8MiB"})
        options = ["-p", "h100", "-p", "v100", "--set", "n=64,128", "--set", "l2.bytes=8MiB"]
        self.assert_same_as_csv(rows, program_rows("predict", TRANSPOSE, *options))
        self.assertEqual(sorted(row.params["n"] for row in rows), [64, 64, 128, 128])
        self.assertEqual(pickle.loads(pickle.dumps(rows))[0].params, rows[0].params)

    def test_the_version_is_the_programs(self):
        self.assertEqual(f"memwall {memwall.__version__}\n", program("--version"))

    def test_an_explanation_is_the_programs(self):
        explanation = memwall.explain(TRANSPOSE, "h100", set={"n": 1024})
        command = ["explain", TRANSPOSE, "-p", "h100", "--set", "n=1024"]
        self.assertEqual(f"{explanation}\n", program(*command))
        self.assert_same_as_csv(explanation.accesses, program_rows(*command))
        self.assertEqual(explanation.fixes[0]["fault"], "bank conflicts")
        self.assertEqual(column(explanation.rows, "useful_bytes"), [8 << 20])
        self.assertEqual(memwall.explain(TRANSPOSE, "h100", set={"n": 1024}, advice=False).fixes, [])

    def test_a_notebook_shows_source_as_text(self):
        source = COPY.replace("stride];", "stride]; /* </pre><b>&amp; */")
        page = memwall.explain(memwall.Kernel(source, copy_kernel().args, global_size=1024), "h100")._repr_html_()
        self.assertIn(html.escape("</pre><b>&amp;"), page)
        self.assertNotIn("<b>", page)

    def test_defines_and_constraints(self):
        source = (
            "kernel void fill(global T *out) { for (int k = 0; k < EACH; k++) out[get_global_id(0) * EACH + k] = 1; }"
        )
        defines = {"T": ["unsigned char", "float"], "EACH": range(1, 4)}
        kernel = memwall.Kernel(source, {"out": "float[1Ki]"}, global_size="64 * EACH", defines=defines)
        rows = memwall.predict(kernel, "h100", where=["EACH > 1", "EACH < 3"])
        self.assertEqual([row.params for row in rows], [{"T": "unsigned char", "EACH": 2}, {"T": "float", "EACH": 2}])
        self.assertEqual(column(rows, "useful_bytes"), [256, 1024])
        self.assertEqual(column(rows, "case"), ["fill", "fill"])

    def test_source_finds_headers_in_the_working_directory(self):
        Path("copy.h").write_text(COPY)
        kernel = memwall.Kernel('#include "copy.h"', copy_kernel().args, global_size=32, language="opencl", name="mine")
        self.assertEqual(column(memwall.predict(kernel, "h100"), "case"), ["mine"])
        self.assertEqual(column(memwall.measure(kernel), "useful_bytes"), [256])

    def test_scalars_arrive(self):
        source = """
        typedef struct { int count; float weights[2]; } pair;
        kernel void check(global int *out, global int *none, ulong big, float nan, double huge,
                          float2 z, pair p, char yes)
        {
            if (!none && big == 0xfffffffffffffff0 && isnan(nan) && huge == 1e300 && z.y == -2 && p.count == 7 &&
                p.weights[1] == 0.1f && yes == 1 && sizeof(HALF) == 4)
                out[get_global_id(0)] = 1;
        }"""
        pair = numpy.array([(7, (0, 0.1))], [("count", "i4"), ("weights", "f4", 2)])[0]
        args = {"out": "int[32]", "none": None, "big": numpy.uint64(2**64 - 16), "nan": float("nan"), "huge": 1e300}
        args |= {"z": 1 - 2j, "p": pair, "yes": numpy.bool_(True)}
        [row] = memwall.predict(memwall.Kernel(source, args, global_size=32, defines={"HALF": "0.5f"}), "h100")
        self.assertEqual(row["useful_bytes"], 128)

    def test_one_bad_point_keeps_the_rest(self):
        with self.warns(memwall.PointWarning, "copy stride=9 on h100: .*out of bounds"):
            rows = memwall.predict(copy_kernel(stride=[1, 9, 8]), "h100")
        self.assertEqual(column(rows, "sectors_per_request"), [4, 18])
        self.assertEqual([failure.params for failure in rows.failures], [{"stride": 9}])
        with self.refuses("copy.cl:4: .*out of bounds"):
            memwall.predict(copy_kernel(stride=9), "h100")

    def test_tune_measures_only_when_asked(self):
        kernel = copy_kernel(stride=[8, 1], global_size=1024)
        self.assertFalse(any(row.get("observed_seconds") for row in memwall.tune(kernel, "h100")))
        rows = memwall.tune(kernel, "h100", measure=1)
        self.assertEqual([(row["rank"], row.params) for row in rows][0], (1, {"stride": 1}))
        self.assertEqual([bool(row["observed_seconds"]) for row in rows], [True, False])

    def test_text_stays_text(self):
        folder = Path(os.fsdecode(b"a, b \xc3\xa9"))
        folder.mkdir()
        (folder / "copy.cl").write_text(COPY)
        (folder / "my case.ini").write_text(TABLE_CASE)
        names = ["one, two.txt", "it's n=2 #1..9.txt", 'a "b".txt']
        for count, name in enumerate(names, 1):
            (folder / name).write_text("1\n" * 32 * count)
        rows = memwall.predict(folder / "my case.ini", "h100", set={"table": names})
        self.assertEqual([row.params for row in rows], [{"table": name} for name in names])
        self.assertEqual(column(rows, "useful_bytes"), [256, 512, 768])

        path = folder / "${x}, 'y'.cl"
        path.write_text(COPY)
        [row] = memwall.predict(memwall.Kernel(path, copy_kernel().args, global_size=32), "h100")
        self.assertEqual(row["case"], path.stem)

    def test_refusals(self):
        for text, keywords in [
            ("h101", {"profile": "h101"}),
            ("no-such-case", {"input": "no-such-case"}),
            ("no input", {"input": []}),
            ("not int", {"input": 3}),
            ("NUL", {"input": "size-copy\0x"}),
            ("NUL", {"set": {"n": "64\0"}}),
            ("NUL", {"input": memwall.Kernel(COPY + "\0", global_size=1)}),
            ("for a parameter", {"set": {"n": "${n}"}}),
            ("both kinds", {"set": {"n": "'\""}}),
            ("as a list", {"set": {"l2.bytes": "1Mi, 2Mi"}}),
            ("empty", {"set": {"n": []}}),
            ("finite", {"set": {"n": float("nan")}}),
            ("NoneType", {"set": {"n": None}}),
            ("nosuch", {"set": {"nosuch": 1}}),
            ("neither", {"input": memwall.Kernel("copy.c", global_size=1)}),
            ("global_size", {"input": memwall.Kernel(COPY)}),
            ("macro", {"input": copy_kernel(defines={"A -I/": 1})}),
        ]:
            with self.subTest(text), self.refuses(text):
                memwall.predict(**{"input": TRANSPOSE, "profile": "h100"} | keywords)


unittest.main()
