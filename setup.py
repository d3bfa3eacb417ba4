"""For `pip install .`: builds libmemwall with CMake, and puts it into the Python package."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildLibrary(build_ext):
    def get_ext_filename(self, name: str) -> str:
        return name.replace(".", "/") + ".so.1"

    def build_extension(self, extension: Extension) -> None:
        """MEMWALL_BUILD may name a folder in which the library is already built."""
        folder = os.environ.get("MEMWALL_BUILD")
        if not folder:
            folder = self.build_temp
            jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
            subprocess.run(["cmake", "-S", ".", "-B", folder, *os.environ.get("CMAKE_ARGS", "").split()], check=True)
            subprocess.run(["cmake", "--build", folder, "--target", "libmemwall", "--parallel", jobs], check=True)
        target = self.get_ext_fullpath(extension.name)
        self.mkpath(os.path.dirname(target))
        self.copy_file(os.path.join(folder, "api", "libmemwall.so.1"), target)


# setuptools would otherwise work in build/, which is CMake's.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        version=re.findall(r"project\(memwall VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
        ext_modules=[Extension("memwall.libmemwall", sources=[])],
        cmdclass={"build_ext": BuildLibrary},
        options={"build": {"build_base": scratch}, "egg_info": {"egg_base": scratch}},
    )
