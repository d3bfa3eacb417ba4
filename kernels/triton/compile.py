#!/usr/bin/env python3
"""Writes NAME.ptx beside each NAME.py here, and prints the `block` and `shared` that its case needs.

It needs Triton 3.6, and no GPU. A kernel's file defines the function NAME and says how to compile it: TYPES,
CONSTANTS and WARPS, and optionally ARCH and UNALIGNED.
"""

import re
import runpy
from pathlib import Path

import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource, CompiledKernel


def compile_file(path: Path) -> CompiledKernel:
    names = runpy.run_path(str(path))
    kernel, types, constants = names[path.stem], names["TYPES"], names["CONSTANTS"]
    # At a launch, Triton notes which pointers and integers are multiples of 16. Vector loads depend on it.
    aligned = {
        (kernel.arg_names.index(name),): [["tt.divisibility", 16]]
        for name, kind in types.items()
        if kind != "fp32" and name not in names.get("UNALIGNED", [])
    }
    source = ASTSource(kernel, types | dict.fromkeys(constants, "constexpr"), constants, aligned)
    target = GPUTarget("cuda", names.get("ARCH", 90), 32)
    return triton.compile(source, target=target, options={"num_warps": names["WARPS"]})


def trimmed(ptx: str) -> str:
    """Keeps the source lines, but no debug sections, comments or folders."""
    ptx = ptx.partition("\t.section\t.debug")[0]
    ptx = re.sub(r'(\.file\s+\d+ ")[^"]*/', r"\1", ptx)
    ptx = re.sub(r"//.*|^\$L__(tmp|func_begin|func_end)\d+:", "", ptx, flags=re.MULTILINE)
    return "".join(" ".join(line.split()) + "\n" for line in ptx.splitlines() if line.strip())


def main() -> None:
    script = Path(__file__).resolve()
    for path in sorted(set(script.parent.rglob("*.py")) - {script}):
        compiled = compile_file(path)
        path.with_suffix(".ptx").write_text(trimmed(compiled.asm["ptx"]))
        print(f"{path.stem}: block = {32 * compiled.metadata.num_warps}, shared = {compiled.metadata.shared}")


if __name__ == "__main__":
    main()
