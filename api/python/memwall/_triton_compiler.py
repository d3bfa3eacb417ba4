"""All that touches Triton: it follows a launch through @autotune, @heuristics and @jit, but stops before the driver."""

import linecache
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._arrays import ALIGNMENT, describe, is_array
from ._results import Error
from ._values import is_instance


@dataclass(frozen=True)
class Pointer:
    """What Triton's binder asks of a tensor."""

    dtype: str
    offset: int = 0

    def data_ptr(self) -> int:
        return ALIGNMENT + self.offset


@dataclass
class Compiled:
    ptx: str
    grid: tuple[int, ...]
    block: int
    shared: int
    args: dict[str, tuple[str, Any]]  # the PTX's parameters in order, each with its type in Triton's words


def _layers(fn: Any) -> Iterator[Any]:
    while is_instance(fn, "triton.runtime", "Autotuner") or is_instance(fn, "triton.runtime", "Heuristics"):
        yield fn
        fn = fn.fn
    yield fn


def jit_function(fn: object) -> Any:
    *_, inner = _layers(fn)
    if type(inner).__name__ == "InterpretedFunction":
        raise Error("Triton compiles nothing while TRITON_INTERPRET is set")
    if not is_instance(inner, "triton.runtime", "JITFunction"):
        raise Error(f"expected a function under @triton.jit, not {type(inner).__name__}")
    if not hasattr(inner, "_pack_args"):
        raise Error("memwall needs Triton 3.5 or later")
    return inner


def configure(
    fn: Any, args: dict[str, Any], positional: Collection[str]
) -> Iterator[tuple[dict[str, Any], dict[str, Any] | Exception]]:
    """For each autotuned config: what it chooses, and all the arguments and options, or why there are none."""
    try:
        if is_instance(fn, "triton.runtime", "Heuristics"):
            for name, heuristic in fn.values.items():
                args = args | {name: heuristic(dict(args))}
            yield from configure(fn.fn, args, positional)
        elif is_instance(fn, "triton.runtime", "Autotuner"):
            for config in _pruned_configs(fn, args, positional):
                chosen = config.all_kwargs()
                if twice := chosen.keys() & args.keys():
                    raise Error(f"@triton.autotune already chooses {', '.join(sorted(twice))}")
                shown = {name: value for name, value in chosen.items() if (name, value) != ("num_ctas", 1)}
                yield from ((shown | more, whole) for more, whole in configure(fn.fn, args | chosen, positional))
        else:
            yield {}, args
    except Exception as error:  # from the user's heuristic or pruner
        yield {}, error


def _pruned_configs(tuner: Any, args: dict[str, Any], positional: Collection[str]) -> Any:
    if len(tuner.configs) == 1 or not tuner.early_config_prune:
        return tuner.configs
    named = {name: value for name, value in args.items() if name not in positional}
    return tuner.early_config_prune(tuner.configs, {name: args[name] for name in positional}, **named)


def _stand_in(name: str, value: Any) -> Any:
    if isinstance(value, tuple):
        items = [_stand_in(name, item) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    if is_array(value):
        array = describe(name, value)
        value = Pointer(array.dtype, (array.address - array.origin) % ALIGNMENT if array.high > array.low else 0)
    if isinstance(value, Pointer) and value.dtype not in sys.modules["triton.runtime.jit"].type_canonicalisation_dict:
        raise Error(f"{name}: Triton has no pointer to {value.dtype}")
    return value


def flatten(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Triton passes a tuple's members one by one."""
    if isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from flatten(f"{name}_{index}", item)
    else:
        yield name, value


def _with_sources_on_disk(ptx: str, folder: str) -> str:
    """A notebook's cells exist only in linecache, but `explain` quotes its lines from files."""

    def move(line: re.Match[str]) -> str:
        if Path(line[3]).exists() or not (lines := linecache.getlines(line[3])):
            return line[0]
        path = Path(folder, str(abs(hash(line[3]))), Path(line[3]).name)
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(lines), encoding="utf-8")
        return f'{line[1]}{line[2]} "{path}"'

    return re.sub(r'^(\s*\.file\s+)(\d+) "([^"]*)"', move, ptx, flags=re.MULTILINE)


def _compile(fn: Any, args: Mapping[str, Any], sm_arch: int) -> tuple[Any, Mapping[str, Any]]:
    """As JITFunction.run does. Returns the compiled kernel, and each argument's type."""
    import triton
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource, make_backend
    from triton.runtime.jit import create_function_from_signature

    target = GPUTarget("cuda", sm_arch, 32)
    backend = make_backend(target)
    keywords = {name: _stand_in(name, value) for name, value in args.items()}
    keywords["debug"] = keywords.get("debug", fn.debug) or triton.knobs.runtime.debug
    bound = create_function_from_signature(fn.signature, fn.params, backend)(**keywords)
    options, types, constants, attributes = fn._pack_args(backend, keywords, *bound)
    kernel = triton.compile(ASTSource(fn, types, constants, attributes), target=target, options=options.__dict__)
    for (name, _), (value, scope) in fn.used_global_vals.items():
        if scope.get(name) != value:
            raise Error(f"the global {name} has changed since Triton first compiled {fn.__name__}; define it again")
    return kernel, types


def compile_launch(fn: Any, grid: Any, args: Mapping[str, Any], sm_arch: int, folder: str) -> Compiled:
    """`args` has the options too. Raises whatever Triton or the grid's function does."""
    bound = fn.signature.bind(**{name: value for name, value in args.items() if name in fn.arg_names})
    bound.apply_defaults()
    kernel, types = _compile(fn, args, sm_arch)
    if kernel.metadata.num_ctas != 1:
        raise Error("clusters are not modelled, so num_ctas must be 1")
    parameters = {
        name: (kind, value)
        for whole, argument in bound.arguments.items()
        if types[whole] != "constexpr"
        for (name, value), (_, kind) in zip(flatten(whole, argument), flatten(whole, types[whole]), strict=True)
        if kind != "constexpr"
    }
    sizes = grid(bound.arguments) if callable(grid) else grid
    ptx = _with_sources_on_disk(kernel.asm["ptx"], folder)
    return Compiled(ptx, sizes, 32 * kernel.metadata.num_warps, kernel.metadata.shared, parameters)


def reason_of(error: BaseException) -> str:
    """One line. Triton wraps the cause in an excerpt of the source for each call that led to it."""
    if isinstance(error, Error):
        return str(error)
    place = ""
    while True:
        if is_instance(error, "triton.compiler", "CompilationError") and not place:
            source, node = getattr(error, "src", None), getattr(error, "node", None)
            if source and (line := getattr(node, "lineno", 0)):
                place = f", at `{source.splitlines()[line - 1].strip()}`"
        if error.__cause__ is None:
            break
        error = error.__cause__
    message = getattr(error, "error_message", None) or str(error)
    return f"{type(error).__name__}: {' '.join(message.split())}{place}"
