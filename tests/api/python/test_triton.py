"""Triton functions, with no GPU."""

import linecache
import unittest

import memwall
import numpy
import triton
import triton.language as tl
from support import Case, column
from triton.backends.compiler import GPUTarget

N = 4096


@triton.jit
def copy(x, out, n, stride, BLOCK: tl.constexpr = 512):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.load(x + i * stride, mask=i < n), mask=i < n)


@triton.jit
def check(out, unused, pair, half: tl.float16, real, big, yes, KIND: tl.constexpr):
    if (pair[0] == -3) & (tl.load(pair[1]) == 7) & (half == 1.5) & (real == 0.25) & (big == 2**63 + 1) & yes:
        tl.store(out + tl.arange(0, 128), tl.full([128], 1, KIND))


CELL = """
@triton.jit
def fill(out):
    tl.store(out + tl.arange(0, 128), 1.0)  # from a cell
"""


def grid(meta):
    return (triton.cdiv(meta["n"], meta["BLOCK"]),)


def launch(fn=copy, x="float[n]", stride=1, **meta):
    return memwall.TritonKernel(fn, grid, x, "float[n]", N, stride, **meta)


class Triton(Case):
    def compilations(self):
        """A list that gains the source and the metadata of each."""
        seen = []
        triton.knobs.compilation.listener = lambda src, metadata, **_: seen.append((src, metadata))
        self.addCleanup(setattr, triton.knobs.compilation, "listener", None)
        return seen

    def test_it_is_specialised_as_a_launch_is(self):
        x = numpy.zeros(2 * N + 1, "f4")
        seen = self.compilations()
        views = [x[:N], x[1 : N + 1], x[::2]]
        loads = [
            memwall.explain(launch(x=view, stride=view.strides[0] // 4), "h100", advice=False).accesses
            for view in views
        ]
        requests = [sum(access["requests"] for access in table if access["access"] == "load") for table in loads]
        self.assertEqual(requests, [N / 128, N / 32, N / 32])  # only an aligned, dense view is read in vectors
        self.assertEqual([source.signature["stride"] for source, _ in seen], ["constexpr", "constexpr", "i32"])
        self.assertEqual([bool(source.attrs.get((0,))) for source, _ in seen], [True, False, True])

    def test_each_profile_gets_its_own_code(self):
        seen = self.compilations()
        rows = memwall.predict(launch(), ["h100", "a100"])
        self.assertEqual([(row["case"], row["profile"]) for row in rows], [("copy", "h100"), ("copy", "a100")])
        targets = [metadata["target"] for _, metadata in seen]
        self.assertEqual([t.arch if isinstance(t, GPUTarget) else t["arch"] for t in targets], [90, 80])

    def test_arguments_arrive(self):
        args = ["bfloat16[128]", None, (numpy.int16(-3), numpy.array([7], "u1")), 1.5, 0.25, 2**63 + 1, [True, False]]
        rows = memwall.predict(memwall.TritonKernel(check, (1,), *args, KIND=tl.bfloat16), "h100")
        self.assertEqual([row.params for row in rows], [{"yes": True}, {"yes": False}])
        self.assertEqual(rows[0]["useful_bytes"] - rows[1]["useful_bytes"], 256)

    def test_a_variant_that_does_not_compile_is_one_point(self):
        with self.warns(memwall.PointWarning, r"copy BLOCK=500: .*power of 2.*tl\.arange"):
            rows = memwall.tune(launch(), "h100", set={"BLOCK": (500, 512)})
        self.assertEqual([row.params for row in rows + rows.failures], [{"BLOCK": 512}, {"BLOCK": 500}])
        with self.refuses("2 variants failed.*power of 2"):
            memwall.predict(launch(BLOCK=[500, 600]), "h100")

    def test_a_constraint_spares_the_compiler(self):
        seen = self.compilations()
        rows = memwall.predict(launch(BLOCK=[500, 512], num_warps=[4, 8]), "h100", where="BLOCK == 128 * num_warps")
        self.assertEqual(column(rows, "params"), ["BLOCK=512 num_warps=4"])
        self.assertEqual(len(seen), 1)

    def test_autotune_and_heuristics(self):
        inner = triton.heuristics({"BLOCK": lambda args: 128 * args["num_warps"]})(copy)
        configs = [triton.Config({}, num_warps=warps) for warps in (2, 4, 8)]
        pruning = {"early_config_prune": lambda configs, args, **_: configs[: args["n"] // 2048]}
        tuned = triton.autotune(configs, key=["n"], prune_configs_by=pruning)(inner)
        rows = memwall.predict(launch(tuned), "h100")
        self.assertEqual([row.params for row in rows], [{"num_warps": warps, "num_stages": 3} for warps in (2, 4)])
        self.assertEqual(column(rows, "useful_bytes"), [8 * N] * 2)
        with self.refuses("already chooses num_warps"):
            memwall.predict(launch(tuned, num_warps=4), "h100")

    def test_a_notebooks_lines_are_quoted(self):
        name, scope = "/no/such/folder/123.py", dict(globals())
        linecache.cache[name] = (len(CELL), None, CELL.splitlines(keepends=True), name)
        exec(compile(CELL, name, "exec"), scope)
        explanation = memwall.explain(memwall.TritonKernel(scope["fill"], (1,), "float[128]"), "h100")
        self.assertIn("# from a cell", explanation.text)

    def test_refusals(self):
        with self.refuses("triton.jit"):
            memwall.TritonKernel(print, (1,))
        with self.refuses("missing a required argument: 'out'"):
            memwall.predict(memwall.TritonKernel(copy, (1,), "float[1]"), "h100")
        with self.refuses("BLOK"):
            memwall.predict(launch(BLOK=64), "h100")
        with self.refuses("no pointer to complex64"):
            memwall.predict(launch(x=numpy.zeros(N, "c8")), "h100")
        with self.refuses("cannot be swept"):
            memwall.predict(launch(x=[numpy.zeros(N)]), "h100")
        with self.refuses("CUDA"):
            memwall.measure(launch(), device="pthread")


unittest.main()
