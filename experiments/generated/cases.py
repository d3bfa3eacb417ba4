"""Writes one case file for several launches of a kernel."""

from collections.abc import Sequence

from experiments.generated.kernel import Kernel


def by_point(values: Sequence[object]) -> str:
    """An expression that has the first value at point 1, and so on."""
    if len(set(values)) == 1:
        return str(values[0])
    texts = [f"({value})" if "?" in str(value) else str(value) for value in values]
    return "".join(f"point == {k} ? {text} : " for k, text in enumerate(texts[:-1], 1)) + texts[-1]


def case(about: str, kernel_file: str, launches: list[Kernel]) -> str:
    first = launches[0]
    lines = [f"# {about}", "[case]", f"kernel = {kernel_file}"]
    lines.append("grid = " + ", ".join(by_point([k.grid[axis] for k in launches]) for axis in range(len(first.grid))))
    lines.append("block = " + ", ".join(map(str, first.block + (1,) * (len(first.grid) - len(first.block)))))
    if restored := [b.name for b in first.buffers if b.restore]:
        lines.append("restore = " + ", ".join(restored))
    lines += ["", "[params]", f"point = 1..{len(launches)}", "", "[args]"]
    for index, buffer in enumerate(first.buffers):
        line = f"{buffer.name} = {buffer.element}[{by_point([k.buffers[index].count for k in launches])}]"
        if buffer.contents:
            line += f" of {by_point([k.buffers[index].contents for k in launches])}"
        lines.append(line)
    lines += [f"{name} = {by_point([k.scalars[name] for k in launches])}" for name in first.scalars]
    return "\n".join([*lines, ""])
