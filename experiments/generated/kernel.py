"""What a family is given, and the kernel and launch that it answers with."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt, prod

from experiments.generated.draw import Draw

KI = 1 << 10
MI = 1 << 20
SCALAR_BYTES = {"char": 1, "short": 2, "half": 2, "int": 4, "float": 4, "long": 8, "double": 8}


def size_of(element: str) -> int:
    scalar = element.rstrip("24")
    return SCALAR_BYTES[scalar.removeprefix("u")] * int(element[len(scalar) :] or 1)


def groups(items: int, each: int) -> int:
    return max(1, -(-items // each))


def round_up(count: int, step: int) -> int:
    return groups(count, step) * step


def power_below(count: int) -> int:
    return 1 << count.bit_length() - 1


@dataclass(frozen=True)
class Point:
    """A family's source may depend on `form`, `cuda` and its own draw, and on nothing else here."""

    form: int  # 0, 1 or 2: which of the family's ways to write the kernel
    cuda: bool
    draw: Draw
    size: int  # about how many elements to work on
    skewed: bool
    nanoseconds: int  # about how long the launch should take

    def steps(self, nanoseconds_each: int) -> int:
        """The length of a serial tail that lasts from half of the launch to twice it."""
        return max(8, self.nanoseconds * self.draw.scale(50, 200) // (100 * nanoseconds_each))

    def table(self, element_bytes: int) -> int:
        """The entries of a table that is read at random, from one that fits L1 to one that only fits DRAM."""
        low, high = self.draw.pick((64 * KI, 2 * MI), (2 * MI, 24 * MI), (24 * MI, 96 * MI), (64 * MI, 256 * MI))
        return self.draw.scale(low, high) // element_bytes

    def plane(self, step: int) -> tuple[int, int]:
        """A width and a height with about `size` elements, both multiples of `step`."""
        width = isqrt(self.size * self.draw.scale(25, 400) // 100)
        width = self.draw.pick(power_below(width), round_up(width, 32), round_up(width, 32), width)
        width = round_up(width, step)
        return width, round_up(self.size // width, step)

    def strided_grid(self, block: int) -> int:
        """Groups for a loop that strides over the grid. A skewed launch has too few, or a last wave nearly empty."""
        wave = 132 * min(32, 2048 // block)
        if self.skewed:
            return self.draw.pick(self.draw.scale(16, 120), self.draw.between(133, 160), wave + wave // 12)
        return self.draw.pick(wave, wave, 2 * wave, 4 * wave, 4096, 16384)


@dataclass(frozen=True)
class Buffer:
    name: str
    element: str
    count: int
    contents: str = ""
    written: bool = False
    restore: bool = False  # its stored values steer addresses or branches
    sparse: bool = False  # the launch may touch little of it

    @property
    def bytes(self) -> int:
        return self.count * size_of(self.element)


def reads(name: str, element: str, count: int, contents: str = "", sparse: bool = False) -> Buffer:
    return Buffer(name, element, count, contents, sparse=sparse)


def writes(name: str, element: str, count: int, contents: str = "", sparse: bool = False) -> Buffer:
    return Buffer(name, element, count, contents, written=True, sparse=sparse)


def steers(name: str, element: str, count: int, contents: str = "", sparse: bool = False) -> Buffer:
    return Buffer(name, element, count, contents, written=True, restore=True, sparse=sparse)


@dataclass(frozen=True)
class Cost:
    """Rough counts over all work-items. They only choose sizes."""

    accesses: int  # to global and local memory
    scattered: int = 0  # those that need a sector of their own
    operations: int = 0
    serial_nanoseconds: int = 0


@dataclass(frozen=True)
class Kernel:
    body: str  # in the neutral form of dialects.py
    constants: dict[str, int | str]
    buffers: list[Buffer]
    scalars: dict[str, int]  # each is a uint
    grid: tuple[int, ...]
    block: tuple[int, ...]
    cost: Cost

    @property
    def items(self) -> int:
        return prod(self.grid) * prod(self.block)


@dataclass(frozen=True)
class Family:
    """Its name and description are those of its function."""

    build: Callable[[Draw, Point], Kernel]
    skewed_points: int = 0  # for each source
    data_dependent: bool = False

    @property
    def name(self) -> str:
        return self.build.__name__.replace("_", "-")
