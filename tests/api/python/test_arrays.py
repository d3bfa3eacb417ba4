"""Arrays reach a kernel with their bytes, their layout and their aliases."""

import unittest
from pathlib import Path

import memwall
import numpy
from support import Case, column

# Each work-item reads a byte twice, and stores four more if it is as expected.
COMPARE = """
kernel void compare(global const uchar *x, global const uchar *expected, global int *same,
                    int width, long down, long across)
{
    const long byte = get_global_id(0) % width, element = get_global_id(0) / width;
    if (x[element / 4 * down + element % 4 * across + byte] == expected[get_global_id(0)])
        same[get_global_id(0)] = 1;
}
"""

# It moves ten bytes if b is `distance` bytes after a, and otherwise six.
APART = """
kernel void apart(global volatile char *a, global volatile char *b, global int *out, long distance)
{
    out[0] = 1;
    a[distance] = 99;
    if (b[0] == 99)
        out[1] = 1;
}
"""


def comparison(name, array):
    """The array has four columns."""
    expected = numpy.frombuffer(array.astype(array.dtype.newbyteorder("=")).tobytes(), "u1")
    args = {"x": array, "expected": expected, "same": "int[1Ki]", "width": array.itemsize}
    args |= dict(zip(("down", "across"), array.strides, strict=True))
    return memwall.Kernel(COMPARE, args, global_size=array.nbytes, name=name)


def table(dtype="i4"):
    return numpy.arange(1, 65).reshape(8, 8).astype(dtype)


class Arrays(Case):
    def assert_arrive(self, arrays):
        before = [array.tobytes() for array in arrays]
        rows = memwall.predict([comparison(f"x{k}", array) for k, array in enumerate(arrays)], "h100")
        self.assertEqual(column(rows, "useful_bytes"), [6 * array.nbytes for array in arrays])
        self.assertEqual([array.tobytes() for array in arrays], before)

    def test_types(self):
        types = ["?", "i1", "u2", "i8", "f2", "f8", "c8", ">i4", ">c16", [("a", ">u2"), ("b", "<f4")]]
        self.assert_arrive([table(dtype).reshape(16, 4) for dtype in types])

    def test_dense_layouts(self):
        read_only = numpy.frombuffer(table().tobytes(), "i4").reshape(16, 4)
        self.assert_arrive([numpy.asfortranarray(table()[:, :4]), table().reshape(16, 4)[3:], read_only])

    def test_bytes_are_not_taken_for_a_files_format(self):
        starts = [b"1,2\n3,4\n", b"\x1f\x8b\x08", b"\x93NUMPY", b"%%MatrixMarket"]
        self.assert_arrive([numpy.frombuffer(start.ljust(64), "u1").reshape(16, 4) for start in starts])

    def test_views_keep_their_strides(self):
        field = table([("a", "u1"), ("b", "i4")])["b"]
        views = [
            table()[1::2, ::2],
            table(">i4")[::-1, 5:1:-1],
            numpy.broadcast_to(table()[0, :4], (3, 4)),
            field[:, :4],
        ]
        with self.warns(memwall.ArrayWarning, *["x is a strided view"] * len(views)):
            self.assert_arrive(views)

    def test_overlapping_arrays_alias(self):
        x = table().ravel()
        pairs = [(x, x, 0), (x[4:], x[1:9], -12), (x[:9], x.view("u1")[33:], 33), (x, x.copy(), 0)]
        kernels = [
            memwall.Kernel(APART, {"a": a, "b": b, "out": "int[2]", "distance": distance}, global_size=1, name=f"x{k}")
            for k, (a, b, distance) in enumerate(pairs)
        ]
        self.assertEqual(column(memwall.predict(kernels, "h100"), "useful_bytes"), [10, 10, 10, 6])

    def test_a_case_takes_arrays(self):
        Path("apart.cl").write_text(APART)
        case = Path("apart.ini")
        case.write_text(
            "[case]\nkernel = apart.cl\nglobal = 1\n[args]\na = char[1]\nb = char[1]\nout = int[2]\ndistance = 3"
        )
        x = numpy.zeros(8, "i1")
        self.assertEqual(memwall.predict(case, "h100", arrays={"a": x})[0]["useful_bytes"], 6)
        self.assertEqual(memwall.predict(case, "h100", arrays={"a": x, "b": x[3:]})[0]["useful_bytes"], 10)
        with self.refuses("nosuch"):
            memwall.predict(case, "h100", arrays={"nosuch": x})
        with self.refuses("at least one element"):
            memwall.predict(case, "h100", arrays={"a": x[:0]})

    def test_an_empty_array_has_no_element(self):
        source = "kernel void last(global char *x, global char *out, int n) { out[0] = n ? x[n - 1] : 0; }"
        kernel = memwall.Kernel(source, {"x": numpy.empty((0, 3), "i1"), "out": "char[1]", "n": [0, 1]}, global_size=1)
        with self.warns(memwall.PointWarning, "n=1"):
            self.assertEqual(column(memwall.predict(kernel, "h100"), "useful_bytes"), [1])

    def test_a_wrong_type_is_pointed_out(self):
        source = "kernel void f(global const uint *restrict a, global float4 *b, global int *out) { out[0] = a[0]; }"
        right = {"a": numpy.zeros(4, "i4"), "b": numpy.zeros(4, "f4"), "out": numpy.zeros(4, "u1")}
        wrong = right | {"a": numpy.arange(4), "b": numpy.zeros(4)}
        with self.warns(memwall.ArrayWarning, "a is declared as uint, but holds int64", "b .*float4.*float64"):
            memwall.predict([memwall.Kernel(source, args, global_size=1) for args in (right, wrong)], "h100")
        Path("f.cl").write_text(source)
        Path("f.ini").write_text("[case]\nkernel = f.cl\nglobal = 1\n[args]\na = uint[1]\nb = null\nout = int[1]")
        with self.warns(memwall.ArrayWarning, "a is declared as uint, but holds int64"):
            memwall.predict("f.ini", "h100", arrays={"a": wrong["a"]})

    def test_measuring_changes_no_array(self):
        out = numpy.zeros(2, "i4")
        args = {"a": "char[1]", "b": "a", "out": out, "distance": 0}
        [row] = memwall.measure(memwall.Kernel(APART, args, global_size=1))
        self.assertGreater(row["seconds"], 0)
        self.assertFalse(out.any())

    def test_refusals(self):
        x = table().ravel()
        for text, a in [
            ("object", x.astype(object)),
            ("<U", x.astype(str)),
            ("datetime", x.astype("M8[s]")),
            ("float128", x.astype(numpy.longdouble)),
            ("byte order", x.view(">i4")),
            ("not dict", {}),
        ]:
            with self.subTest(text), self.refuses(text):
                memwall.predict(memwall.Kernel(APART, {"a": a, "b": x}, global_size=1), "h100")


unittest.main()
