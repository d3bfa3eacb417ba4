"""NumPy's arrays and PyTorch's tensors as a case's buffers.

A kernel gets what it would get from CuPy or PyTorch: a pointer to the array's first element, into memory that is laid
out as the array's is. So an array stands for its span, the bytes from its lowest element to its highest, and the
caller's strides stay true. Arrays whose spans overlap become one buffer, with a pointer for each.
"""

import ctypes
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ._results import Error
from ._values import is_instance

ALIGNMENT = 256  # of a GPU's allocations

# By the dtype's name, which NumPy, PyTorch and Triton share.
CASE_TYPES = {
    "int8": "char",
    "uint8": "uchar",
    "int16": "short",
    "uint16": "ushort",
    "int32": "int",
    "uint32": "uint",
    "int64": "long",
    "uint64": "ulong",
    "float16": "half",
    "float32": "float",
    "float64": "double",
    "bfloat16": "ushort",
    "complex64": "float2",
    "complex128": "double2",
}


def is_array(value: object) -> bool:
    return is_instance(value, "torch", "Tensor") or (
        hasattr(value, "__array__") and not is_instance(value, "numpy", "generic")
    )


def _extent(shape: tuple[int, ...], strides: tuple[int, ...], item_bytes: int) -> tuple[int, int]:
    """The span's ends, in bytes from the first element."""
    if 0 in shape:
        return 0, 0
    reaches = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True)]
    return sum(min(reach, 0) for reach in reaches), sum(max(reach, 0) for reach in reaches) + item_bytes


def _memory_at(address: int, size: int, owner: object) -> memoryview:
    memory: Any = (ctypes.c_char * size).from_address(address)
    memory.owner = owner  # to keep it alive
    return memoryview(memory).cast("B").toreadonly()


@dataclass
class Array:
    source: Any
    dtype: str
    item_bytes: int
    device: str
    address: int  # of the first element
    origin: int  # of the allocation, which stands for an aligned one on the GPU
    low: int
    high: int
    is_dense: bool
    is_native: bool = True

    def read(self) -> memoryview:
        """The span's bytes."""
        if self.device == "cpu":
            return _memory_at(self.low, self.high - self.low, self.source)
        storage = self.source.new_empty(0, dtype=sys.modules["torch"].uint8).set_(self.source.untyped_storage())
        copy = storage[self.low - self.origin : self.high - self.origin].cpu()
        return _memory_at(copy.data_ptr(), self.high - self.low, copy)

    def paste(self, memory: memoryview, start: int) -> None:
        """Copies it, in this machine's byte order, into memory that stands for the addresses from `start`."""
        if self.is_native:
            memory[self.low - start : self.high - start] = self.read()
            return
        array = self.source
        type(array)(array.shape, array.dtype.newbyteorder("="), memory, self.address - start, array.strides)[...] = (
            array
        )


def _is_dense(shape: tuple[int, ...], strides: tuple[int, ...], item_bytes: int) -> bool:
    """Whether the elements fill the span once and forwards, in any order of the axes."""
    for stride, size in sorted(zip(strides, shape, strict=True)):
        if size > 1 and stride != item_bytes:
            return 0 in shape
        item_bytes *= size
    return True


def _from_torch(name: str, tensor: Any) -> Array:
    if str(tensor.layout) != "torch.strided" or tensor.is_meta or tensor.is_nested or tensor.is_quantized:
        raise Error(f"{name}: a sparse, nested, quantised or meta tensor has no plain memory to give a kernel")
    item_bytes, address = tensor.element_size(), tensor.data_ptr()
    layout = tuple(tensor.shape), tuple(item_bytes * stride for stride in tensor.stride()), item_bytes
    low, high = _extent(*layout)
    dtype, origin = str(tensor.dtype).removeprefix("torch."), tensor.untyped_storage().data_ptr()
    device = str(tensor.device)
    return Array(tensor, dtype, item_bytes, device, address, origin, address + low, address + high, _is_dense(*layout))


def _from_numpy(name: str, value: Any) -> Array:
    import numpy

    try:
        array = numpy.asarray(value)
    except TypeError as error:  # CuPy's, which says how to copy it to the host
        raise Error(f"{name}: {error}") from error
    dtype = array.dtype
    if dtype.hasobject or dtype.kind not in "biufcV" or dtype.char in "gG":
        raise Error(f"{name}: a kernel cannot take an array of {dtype}")
    owner = base = array
    while (base := getattr(base, "base", None)) is not None:
        owner = base if isinstance(base, numpy.ndarray) else owner
    layout = array.shape, array.strides, array.itemsize
    address, (low, high) = array.ctypes.data, _extent(*layout)
    is_native = dtype == dtype.newbyteorder("=")
    origin, is_dense = owner.ctypes.data, _is_dense(*layout)
    return Array(
        array, dtype.name, array.itemsize, "cpu", address, origin, address + low, address + high, is_dense, is_native
    )


def describe(name: str, value: object) -> Array:
    return _from_torch(name, value) if is_instance(value, "torch", "Tensor") else _from_numpy(name, value)


@dataclass
class Buffer:
    type: str
    data: memoryview
    offsets: dict[str, int]  # of each array's first element, in elements of the type

    @property
    def is_one_array(self) -> bool:
        """Whether it needs no pointer."""
        return [*self.offsets.values()] == [0]


def _merge(arrays: dict[str, Array], keeps_alignment: bool) -> Buffer:
    lowest = min(arrays.values(), key=lambda array: array.low)
    start = lowest.low - (lowest.low - lowest.origin) % ALIGNMENT if keeps_alignment else lowest.low
    if len({array.source.dtype for array in arrays.values()}) > 1 and not all(a.is_native for a in arrays.values()):
        raise Error(f"{' and '.join(arrays)} share memory, but not their type and byte order")
    size = max(array.high for array in arrays.values()) - start
    if size == lowest.high - lowest.low and lowest.is_native:
        data = lowest.read()
    else:
        data = memoryview(bytearray(size))
        for array in arrays.values():
            array.paste(data, start)
    offsets = {name: array.address - start for name, array in arrays.items()}
    item_bytes = lowest.item_bytes
    if lowest.dtype not in CASE_TYPES or any(place % item_bytes for place in (size, *offsets.values())):
        return Buffer("uchar", data, offsets)
    return Buffer(CASE_TYPES[lowest.dtype], data, {name: offset // item_bytes for name, offset in offsets.items()})


def buffers_of(arrays: Mapping[str, Array], keeps_alignment: bool) -> list[Buffer]:
    """An empty array is in none. With `keeps_alignment`, x[1:] is misaligned as it would be on a GPU."""
    groups: list[list[str]] = []
    end = ("", 0)
    for name, array in sorted(arrays.items(), key=lambda item: (item[1].device, item[1].low)):
        if array.low == array.high:
            continue
        if (array.device, array.low) >= end:
            groups.append([])
        groups[-1].append(name)
        end = max(end, (array.device, array.high))
    in_order = [{name: array for name, array in arrays.items() if name in group} for group in groups]
    return [_merge(group, keeps_alignment) for group in in_order]
