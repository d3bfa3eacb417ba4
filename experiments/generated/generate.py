#!/usr/bin/env python3
"""Writes generated kernels and their case files to OUT/development/ and OUT/set-aside/."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from experiments.generated import cases, dialects, families, sizing
from experiments.generated.draw import Draw
from experiments.generated.kernel import Family, Kernel, Point

SOURCES = 6  # for each family: three forms in two languages
POINTS = len(sizing.MICROSECONDS)


def launch(family: Family, seed: int, number: int, index: int, skewed: bool, small: bool) -> Kernel:
    names = (seed, family.name, number)
    limits = sizing.budget(family, index, small, Draw(*names, index, "budget"))

    def build(size: int) -> Kernel:
        point = Point(number // 2, number % 2 == 1, Draw(*names, index), size, skewed, limits.nanoseconds)
        return family.build(Draw(*names), point)

    return sizing.largest(build, limits, Draw(*names, index, "size"))


def write_case(folder: Path, family: Family, seed: int, number: int, small: bool) -> list[str]:
    """Writes a kernel and its case, and returns their rows of points.csv."""
    names = (seed, family.name, number)
    name, cuda = f"{family.name}-{number + 1}", number % 2 == 1
    skewed = Draw(*names, "skew").shuffled([k < family.skewed_points for k in range(POINTS)])
    launches = [launch(family, seed, number, k, skewed[k], small) for k in range(POINTS)]
    sources = {dialects.source(family.build.__name__, k, cuda, Draw(*names, "signature")) for k in launches}
    if len(sources) != 1 or len({k.block for k in launches}) != 1:
        raise ValueError(f"the source of {name} depends on its point")
    kernel_file = name + (".cu" if cuda else ".cl")
    (folder / kernel_file).write_bytes(sources.pop().encode())
    (folder / f"{name}.ini").write_bytes(cases.case(family.build.__doc__ or name, kernel_file, launches).encode())
    language = "cuda" if cuda else "opencl"
    return [f"{name},point={k + 1},{family.name},{language},{'skewed' if skewed[k] else 'even'}" for k in range(POINTS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument(
        "--seed", metavar="N", type=int, default=1, help="chooses structures, sizes and data (default: 1)"
    )
    parser.add_argument("--small", action="store_true", help="launches that 'predict --exact' simulates in seconds")
    options = parser.parse_args()
    try:
        for name, members in families.by_folder().items():
            folder = options.out / name
            folder.mkdir(parents=True, exist_ok=True)
            rows = ["case,params,family,language,subset"]
            for family in sorted(members, key=lambda family: family.name):
                for number in range(SOURCES):
                    rows += write_case(folder, family, options.seed, number, options.small)
            (folder / "points.csv").write_bytes("\n".join([*rows, ""]).encode())
    except OSError as error:
        sys.exit(f"generate.py: {error}")


if __name__ == "__main__":
    main()
