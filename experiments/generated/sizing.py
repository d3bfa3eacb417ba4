"""Chooses each launch's size by rules of thumb, which owe nothing to the model or to a measurement."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from experiments.generated.draw import Draw
from experiments.generated.kernel import MI, Family, Kernel

# A source has one point in each of these ranges of time.
MICROSECONDS = [(14, 28), (28, 56), (56, 112), (100, 250), (200, 800)]
SIZES = [steps << shift for shift in range(7, 26) for steps in range(8, 16)]


def rough_nanoseconds(kernel: Kernel) -> int:
    cost = kernel.cost
    streamed = sum(b.bytes for b in kernel.buffers if not b.sparse)
    fits_l2 = sum(b.bytes for b in kernel.buffers if b.sparse) < 32 * MI
    return max(
        streamed // 2600 + cost.scattered // (120 if fits_l2 else 45),
        cost.accesses // 3500,
        cost.operations // 20000,
        cost.serial_nanoseconds,
    )


@dataclass(frozen=True)
class Budget:
    nanoseconds: int
    bytes: int
    items: int
    requests: int | None  # for a small launch, which is sized by these and not by time

    def allows(self, kernel: Kernel) -> bool:
        if sum(b.bytes for b in kernel.buffers) > self.bytes or kernel.items > self.items:
            return False
        if self.requests is None:
            return rough_nanoseconds(kernel) <= self.nanoseconds
        # A scattered request takes several times as long to simulate.
        return kernel.cost.accesses // 32 + kernel.cost.scattered // 12 <= self.requests


def budget(family: Family, index: int, small: bool, d: Draw) -> Budget:
    low, high = MICROSECONDS[index]
    return Budget(
        nanoseconds=d.scale(1000 * low, 1000 * high),
        bytes=MI * (d.between(400, 512) if index == len(MICROSECONDS) - 1 else d.between(300, 380)),
        items=(8 if family.data_dependent else 128) * MI,
        requests=d.between(2_200_000, 4_000_000) if small else None,
    )


def largest(build: Callable[[int], Kernel], limits: Budget, d: Draw) -> Kernel:
    """The kernel at about the largest size that is allowed. Three sizes in four are not round."""
    parts = d.pick(1000, d.between(940, 999), d.between(940, 999), d.between(940, 999))
    sizes = [size * parts // 1000 for size in SIZES]
    refused = bisect_left(sizes, True, key=lambda size: not limits.allows(build(size)))
    return build(sizes[max(0, refused - 1)])
