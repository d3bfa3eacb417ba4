"""Index data, as expressions of a case file: keys, and the starts of rows."""

from dataclasses import dataclass
from math import isqrt

from experiments.generated.kernel import Point


@dataclass(frozen=True)
class Keys:
    contents: str
    scattered: int  # about how many differ in sector from their neighbours
    hottest: int  # about how many fall on the busiest key


def keys(p: Point, count: int, end: int) -> Keys:
    """`count` keys below `end`."""
    d = p.draw
    uniform = f"random({end})"
    if not p.skewed:
        band, run = min(end, d.scale(64, 16384)), d.pick(2, 4, 8, 24)
        return d.pick(
            Keys(uniform, count, count // end),
            Keys(uniform, count, count // end),
            Keys(f"(i * {end} / {count} + random({band})) % {end}", count // 2, count // end),
            Keys(f"hash(i / {run}) % {end}", count // run, count // end),
        )
    bits = end.bit_length()
    zipf = f"random({end}) >> random({bits})"
    few, percent, part = min(end, d.scale(4, 2048)), d.between(30, 95), count // d.between(3, 12)
    first = d.pick(0, count - part, count * d.between(10, 60) // 100)
    return d.pick(
        Keys(f"hash({zipf}) % {end}", count * 2 // 3, 2 * count // bits),
        Keys(zipf, count // 2, 4 * count // bits),
        Keys(f"random(100) < {percent} ? hash(random({few})) % {end} : {uniform}", count * 2 // 3, count // few),
        Keys(f"i >= {first} && i < {first + part} ? random({few}) : {uniform}", count - part, part // (1 + few // 8)),
        Keys(f"i < {count // 2} ? i % {end} : {uniform}", count // 2, count // end),
    )


@dataclass(frozen=True)
class Rows:
    starts: str  # never decreases
    total: int  # no start up to that of row `count` is larger


def rows(p: Point, count: int, mean: int, lanes: int = 1, step_nanoseconds: int = 300) -> Rows:
    """`count` rows of about `mean` entries, for a kernel that gives each row `lanes` work-items."""
    d = p.draw
    even = Rows(f"i * {mean} + hash(i) % {mean}", (count + 1) * mean)
    if not p.skewed:
        return d.pick(even, even, Rows(f"i * {mean}", count * mean))
    longest = max(8 * mean, min(lanes * p.steps(step_nanoseconds), count * mean))
    shape = d.pick("power law", "power law", "sorted", "region", "one")
    if shape == "power law":
        return with_hubs(count, mean, longest)
    if shape == "sorted":
        first = min(longest, 2 * mean * isqrt(count))
        extra = first * (isqrt(count) + 1)
        slope = d.pick(f"floor({first} * sqrt(i))", f"{extra} - floor({first} * sqrt({count} - i))")
        return Rows(f"i * {mean} + {slope}", count * mean + extra)
    width = 1 if shape == "one" else max(1, min(count // 16, count * mean // longest))
    first = d.pick(0, count - width, d.below(count - width + 1))
    return Rows(f"{even.starts} + {longest} * min(max(i - {first}, 0), {width})", even.total + longest * width)


def with_hubs(count: int, mean: int, longest: int) -> Rows:
    """A power law in steps: each class of hubs is a fifth as long as the last, and five times as common."""
    base = max(1, mean // 2)
    starts, total = f"i * {base} + hash(i) % {base}", (count + 1) * base
    for length in (longest, longest // 5, longest // 25, longest // 125):
        if length > mean:
            period = min(count, 6 * length // mean)
            starts += f" + {length} * (i / {period} + (i % {period} > hash(i / {period} + {length}) % {period}))"
            total += length * (count // period + 1)
    return Rows(starts, total)


def share(p: Point, count: int, percent: int) -> str:
    """A condition that holds for about `percent` of `count` elements. If skewed, they lie together."""
    if not p.skewed:
        return f"random(100) < {percent}"
    part = count * percent // 100
    first = p.draw.pick(0, count - part, (count - part) // 3)
    return p.draw.pick(
        f"(i >= {first} && i < {first + part})",
        f"hash(i / {p.draw.scale(2048, 65536)}) % 100 < {percent}",
        f"random({count}) * 50 < i * {percent}",
    )
