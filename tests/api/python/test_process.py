"""A call can be interrupted, leaves nothing behind, and outlives its kernel."""

import os
import signal
import subprocess
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import memwall
from support import Case, column, copy_kernel

# One point that would take hours.
ENDLESS = 'import memwall; memwall.predict("size-copy", "h100", set={"bytes": "512Gi"}, exact=True)'

MISBEHAVING = """
kernel void misbehave(global volatile int *x, long place, int spins)
{
    x[0] = 1;
#ifdef POCL_DEVICE_ADDRESS_BITS /* the tracer would refuse it first */
    x[place] = 1;
    while (spins && x[0])
        ;
#endif
}
"""


def processes():
    """The parent and the group of each that is alive."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent, group = stat.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        if state != "Z":
            found[int(stat.parent.name)] = int(parent), int(group)
    return found


def wait_until(condition):
    while not (result := condition()):
        time.sleep(0.05)
    return result


def busy_worker_of(caller):
    """With no cache, the tracer loads LLVM once it has its request."""
    assert caller.poll() is None, caller.stderr.read()
    children = [pid for pid, (parent, _) in processes().items() if parent == caller.pid]
    return next((pid for pid in children if "libLLVM" in Path(f"/proc/{pid}/maps").read_text()), None)


class Process(Case):
    def stop_midway(self, stop):
        """Returns the caller's stderr, and what it left in TMPDIR."""
        folder = Path(self.id()).absolute()
        folder.mkdir()
        # A shell starts its background jobs with SIGINT ignored.
        script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {ENDLESS}"
        environment = os.environ | {"TMPDIR": str(folder), "MEMWALL_CACHE": "none"}
        with subprocess.Popen(
            [sys.executable, "-c", script], stderr=subprocess.PIPE, text=True, env=environment
        ) as caller:
            worker = wait_until(lambda: busy_worker_of(caller))
            stop(caller.pid, worker)
            said = caller.stderr.read()
        wait_until(lambda: all(group != worker for _, group in processes().values()))
        return said, list(folder.iterdir())

    def test_ctrl_c(self):
        said, left = self.stop_midway(lambda caller, _: os.kill(caller, signal.SIGINT))
        self.assertTrue(said.endswith("KeyboardInterrupt\n"), said)
        self.assertEqual(left, [])

    def test_the_worker_dies_with_its_caller(self):
        said, _ = self.stop_midway(lambda caller, _: os.kill(caller, signal.SIGKILL))
        self.assertEqual(said, "")

    def test_the_workers_death_is_an_error(self):
        said, left = self.stop_midway(lambda _, worker: os.kill(worker, signal.SIGKILL))
        self.assertIn("memwall.Error: memwall's process died (Killed)", said)
        self.assertEqual(left, [])

    def test_a_crash_costs_one_point(self):
        kernel = memwall.Kernel(MISBEHAVING, {"x": "int[1]", "place": [1 << 44, 0], "spins": 0}, global_size=1)
        with self.warns(memwall.PointWarning, f"place={1 << 44}: .*crashed"):
            self.assertEqual(column(memwall.measure(kernel), "params"), ["place=0"])

    def test_a_hang_is_stopped(self):
        with self.refuses("timed out after 0.5 s"):
            memwall.measure(
                memwall.Kernel(MISBEHAVING, {"x": "int[1]", "place": 0, "spins": 1}, global_size=1), timeout=0.5
            )

    def test_threads(self):
        with ThreadPoolExecutor(2) as pool:
            results = pool.map(lambda stride: memwall.predict(copy_kernel(stride), "h100")[0], [1, 8])
        self.assertEqual(column(results, "sectors_per_request"), [4, 18])

    def test_importing_needs_no_other_package(self):
        script = (
            "import sys, memwall; print(*{name.partition('.')[0] for name in sys.modules} - sys.stdlib_module_names)"
        )
        said = subprocess.run([sys.executable, "-S", "-c", script], check=True, capture_output=True, text=True).stdout
        self.assertEqual(sorted(said.split()), ["__main__", "memwall"])


unittest.main()
