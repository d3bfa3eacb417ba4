"""Random choices that are the same on every version of Python: splitmix64, in integers only."""

import hashlib
from typing import TypeVar

T = TypeVar("T")
MASK = (1 << 64) - 1


def digest(*names: object) -> int:
    """The first 64 bits of the SHA-256 of the names, joined by colons."""
    return int.from_bytes(hashlib.sha256(":".join(map(str, names)).encode()).digest()[:8], "big")


class Draw:
    """A stream of choices that depends only on its names."""

    def __init__(self, *names: object) -> None:
        self.state = digest(*names)

    def below(self, end: int) -> int:
        self.state = z = (self.state + 0x9E3779B97F4A7C15) & MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
        return (z ^ z >> 31) * end >> 64

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def scale(self, low: int, high: int) -> int:
        """From `low` to `high`, with each doubling about as likely as the next."""
        start = low << self.below(max(1, (high // low).bit_length() - 1))
        return self.between(start, high if 4 * start > high else 2 * start)

    def pick(self, *choices: T) -> T:
        return choices[self.below(len(choices))]

    def flip(self) -> bool:
        return self.pick(False, True)

    def shuffled(self, items: list[T]) -> list[T]:
        rest = list(items)
        return [rest.pop(self.below(len(rest))) for _ in items]

    def block(self, low: int = 32, high: int = 1024) -> int:
        """A group's size: a power of two, most often a usual one."""
        return self.pick(
            *(n for n in (32, 64, 64, 128, 128, 128, 256, 256, 256, 256, 512, 512, 1024) if low <= n <= high)
        )

    def real(self) -> str:
        return self.pick("float", "float", "double")
