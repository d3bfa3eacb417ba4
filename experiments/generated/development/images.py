"""Kernels over two-dimensional grids and images."""

from experiments.generated.dialects import load, store
from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, reads, writes


def stencil_plane(d: Draw, p: Point) -> Kernel:
    """A stencil on a plane: a star or a box read directly, or a star through a tile with a halo."""
    real, radius = d.real(), d.between(1, 2 if p.form == 1 else 4)
    block = d.pick((16, 16), (32, 4), (32, 8), (32, 16), (64, 4), (32, 32))
    width, height = p.plane(1)
    direct = """
        if (GID >= width || GID_Y >= height) return;
        const int pitch = width + 2 * R, at = (GID_Y + R) * pitch + GID + R;
        real sum = in[at];
        %s
        out[at] = sum * (real)0.1;
    """
    star = (
        "for (int r = 1; r <= R; r++) sum += (in[at - r] + in[at + r] + in[at - r * pitch] + in[at + r * pitch]) * r;"
    )
    box = "for (int y = -R; y <= R; y++) for (int x = -R; x <= R; x++) sum += in[at + y * pitch + x] * (9 + x * y);"
    tiled = """
        SHARED real tile[LINES + 2 * R][BLOCK + 2 * R];
        const uint pitch = width + 2 * R, left = GROUP * BLOCK, top = GROUP_Y * LINES;
        for (uint y = LID_Y; y < LINES + 2 * R; y += LINES)
            for (uint x = LID; x < BLOCK + 2 * R; x += BLOCK)
                if (left + x < pitch && top + y < height + 2 * R) tile[y][x] = in[(top + y) * pitch + left + x];
        SYNC();
        if (GID >= width || GID_Y >= height) return;
        const int x = LID + R, y = LID_Y + R;
        real sum = tile[y][x];
        for (int r = 1; r <= R; r++) sum += (tile[y][x - r] + tile[y][x + r] + tile[y - r][x] + tile[y + r][x]) * r;
        out[(GID_Y + R) * pitch + GID + R] = sum * (real)0.1;
    """
    n = (width + 2 * radius) * (height + 2 * radius)
    return Kernel(
        (direct % star, direct % box, tiled)[p.form],
        {"real": real, "R": radius, "LINES": block[1]},
        [reads("in", real, n), writes("out", real, n)],
        {"width": width, "height": height},
        (groups(width, block[0]), groups(height, block[1])),
        block,
        Cost(n * (4 * radius + 2, (2 * radius + 1) ** 2 + 1, 4 * radius + 6)[p.form]),
    )


def convolution(d: Draw, p: Point) -> Kernel:
    """A direct convolution layer: channels first, channels last, or one filter for each channel."""
    block, taps, stride = d.block(64, 512), d.pick(1, 3, 3, 5) if p.form < 2 else d.pick(3, 5, 7), d.pick(1, 1, 2)
    element = d.pick("float", "float", "half")
    channels, filters = p.draw.pick(3, 8, 16, 32), p.draw.pick(16, 32, 64)
    side = p.draw.pick(7, 14, 28, 56)
    if p.form == 2:
        channels = filters
    batch, wide = groups(p.size, side * side * filters), (side - 1) * stride + taps
    n = batch * side * side * filters
    first = "x = GID % side, y = GID / side % side, f = GID / (side * side) % filters"
    last = "f = GID % filters, x = GID / filters % side, y = GID / (filters * side) % side"
    pixel = "((image * channels + c) * wide + y * STRIDE + v) * wide + x * STRIDE + u"
    if p.form == 1:
        pixel = "((image * wide + y * STRIDE + v) * wide + x * STRIDE + u) * channels + c"
    weight = (
        "((f * channels + c) * K + v) * K + u",
        "((v * K + u) * channels + c) * filters + f",
        "(f * K + v) * K + u",
    )
    body = f"""
        if (GID >= n) return;
        const uint {last if p.form == 1 else first};
        const uint image = GID / (side * side * filters), wide = (side - 1) * STRIDE + K;
        float sum = 0;
        {"const uint c = f;" if p.form == 2 else "for (uint c = 0; c < channels; c++)"}
        for (int v = 0; v < K; v++)
            for (int u = 0; u < K; u++)
                sum += {load("in", element, pixel)} *
                       weights[{weight[p.form]}];
        {store("out", element, "GID", "fmax(sum, 0.0f)")};
    """
    depth = taps * taps * (1 if p.form == 2 else channels)
    return Kernel(
        body,
        {"K": taps, "STRIDE": stride},
        [
            reads("in", element, batch * channels * wide * wide),
            reads("weights", "float", filters * depth),
            writes("out", element, n),
        ],
        {"n": n, "side": side, "channels": channels, "filters": filters},
        (groups(n, block),),
        (block,),
        Cost(n * (2 * depth + 1)),
    )


def image_warp(d: Draw, p: Point) -> Kernel:
    """An image is sampled bilinearly: rotated, scaled, or moved by a flow. A skewed launch mostly misses it."""
    element, planes = d.pick("float", "uchar", "ushort", "half"), d.pick(1, 1, 3, 4)
    block = d.pick((16, 16), (32, 8), (8, 8), (32, 4), (128, 1))
    width, height = p.plane(1)
    n = width * height
    cosine, sine = p.draw.pick((255, 22), (247, 66), (222, 128), (181, 181), (44, 252))
    zoom = p.draw.between(400, 900) if p.skewed else p.draw.between(100, 290)
    place = (
        "x = (dx * a - dy * b) / 256 + width / 2, y = (dx * b + dy * a) / 256 + height / 2",
        "x = dx * a / 256 + width / 2, y = dy * a / 256 + height / 2",
        "x = dx * a / 256 + width / 2 + flow[at].x, y = dy * a / 256 + height / 2 + flow[at].y",
    )[p.form]
    corners = [
        load("in", element, f"({corner}) * PLANES + c") for corner in ("s", "s + 1", "s + width", "s + width + 1")
    ]
    body = f"""
        if (GID >= width || GID_Y >= height) return;
        const uint at = GID_Y * width + GID;
        const float dx = (float)GID - width / 2, dy = (float)GID_Y - height / 2;
        const float {place};
        if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) return;
        const uint s = (uint)y * width + (uint)x;
        const float u = x - floor(x), v = y - floor(y);
        for (int c = 0; c < PLANES; c++) {{
            const float top = {corners[0]} * (1 - u) + {corners[1]} * u;
            const float bottom = {corners[2]} * (1 - u) + {corners[3]} * u;
            {store("out", element, "at * PLANES + c", "top * (1 - v) + bottom * v")};
        }}
    """
    buffers = [reads("in", element, n * planes), writes("out", element, n * planes)]
    scalars = {"width": width, "height": height, "a": zoom}
    if p.form == 0:
        scalars |= {"a": cosine * zoom // 256, "b": sine * zoom // 256}
    if p.form == 2:
        buffers.append(reads("flow", "float2", n, f"random({p.draw.scale(4, 256)}) / 4.0"))
    inside = n * 256 * 256 // max(256, zoom) ** 2
    cost = Cost(inside * 5 * planes + n * (p.form // 2), scattered=0 if p.form == 1 else inside // 3, operations=60 * n)
    return Kernel(
        body, {"PLANES": planes}, buffers, scalars, (groups(width, block[0]), groups(height, block[1])), block, cost
    )


FAMILIES = [Family(stencil_plane), Family(convolution), Family(image_warp, 1)]
