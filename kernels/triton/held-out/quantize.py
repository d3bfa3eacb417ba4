import triton
import triton.language as tl

TYPES = {"x": "*fp16", "codes": "*i8", "scales": "*fp32"}
CONSTANTS = {"GROUP": 128}
WARPS = 1


@triton.jit
def quantize(x: tl.tensor, codes: tl.tensor, scales: tl.tensor, GROUP: tl.constexpr) -> None:
    at = tl.program_id(0) * GROUP + tl.arange(0, GROUP)
    v = tl.load(x + at).to(tl.float32)
    scale = tl.div_rn(tl.maximum(tl.max(tl.abs(v)), 1e-10), 127.0)
    tl.store(codes + at, tl.floor(tl.div_rn(v, scale) + 0.5).to(tl.int8))
    tl.store(scales + tl.program_id(0), scale)
