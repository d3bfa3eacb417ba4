"""Steps of sorts."""

from experiments.generated.distributions import keys
from experiments.generated.draw import Draw
from experiments.generated.kernel import (
    Cost,
    Family,
    Kernel,
    Point,
    groups,
    power_below,
    reads,
    round_up,
    steers,
    writes,
)


def bitonic_merge(d: Draw, p: Point) -> Kernel:
    """Steps of a bitonic sort: one exchange of keys, one of pairs in place, or a tile's last steps in local memory."""
    block, element = d.block(64), d.pick("uint", "uint", "ulong", "float")
    distance = 1 << p.draw.below(20)
    distance = min(distance, power_below(p.size) // 2)
    n = round_up(p.size, 2 * max(block, distance))
    contents = "random(1.0)" if element == "float" else "random(2G)"
    pair = "const uint low = 2 * GID - (GID & (distance - 1)), high = low + distance;"
    if p.form == 0:
        body = f"""
            {pair}
            const T a = in[low], b = in[high];
            const bool swap = (a > b) == ((low & 2 * distance) == 0);
            out[low] = swap ? b : a;
            out[high] = swap ? a : b;
        """
    elif p.form == 1:
        body = f"""
            {pair}
            const T a = keys[low], b = keys[high];
            if ((a > b) == ((low & 2 * distance) == 0)) {{
                const uint value = values[low];
                keys[low] = b, keys[high] = a;
                values[low] = values[high], values[high] = value;
            }}
        """
    else:
        body = """
            SHARED T tile[2 * BLOCK];
            const uint first = GROUP * 2 * BLOCK + LID;
            tile[LID] = in[first], tile[LID + BLOCK] = in[first + BLOCK];
            for (uint step = BLOCK; step > 0; step /= 2) {
                SYNC();
                const uint low = 2 * LID - (LID & (step - 1));
                const T a = tile[low], b = tile[low + step];
                if ((a > b) == ((first & distance) == 0)) tile[low] = b, tile[low + step] = a;
            }
            SYNC();
            out[first] = tile[LID], out[first + BLOCK] = tile[LID + BLOCK];
        """
        distance = max(distance, 2 * block)
    buffers = [reads("in", element, n, contents), writes("out", element, n)]
    if p.form == 1:
        buffers = [steers("keys", element, n, contents), writes("values", "uint", n)]
    cost = Cost(n * (2, 4, 4 + 2 * block.bit_length())[p.form])
    return Kernel(body, {"T": element}, buffers, {"distance": distance}, (n // (2 * block),), (block,), cost)


def radix_scatter(d: Draw, p: Point) -> Kernel:
    """Keys move to their digit's partition: by a group's cursors, with values too, or by global cursors."""
    block, each, digits = d.block(128), d.pick(2, 4, 8, 16), d.pick(16, 64, 256)
    grid = groups(p.size, block * each)
    n = grid * block * each
    digit = keys(p, n, digits)
    body = f"""
        SHARED uint cursors[DIGITS];
        for (uint k = LID; k < DIGITS; k += BLOCK) cursors[k] = offsets[GROUP * DIGITS + k];
        SYNC();
        for (int k = 0; k < EACH; k++) {{
            const uint i = (GROUP * EACH + k) * BLOCK + LID, key = in[i];
            const uint to = ATOMIC_ADD(&cursors[key % DIGITS], 1u);
            out[to] = key;
            {"moved[to] = values[i];" if p.form == 1 else ""}
        }}
    """
    # The offsets are those of equal counts, so a run may overlap the next. No result is read.
    room = n + block * each
    offsets = reads(
        "offsets", "uint", grid * digits, f"i % {digits} * {n // digits} + i / {digits} * {block * each // digits}"
    )
    if p.form == 2:
        body = """
            for (int k = 0; k < EACH; k++) {
                const uint key = in[(GROUP * EACH + k) * BLOCK + LID];
                out[ATOMIC_ADD(&offsets[key % DIGITS * 32], 1u)] = key;
            }
        """
        room, offsets = 2 * n, steers("offsets", "uint", digits * 32, f"i / 32 * {n // digits}")
    buffers = [
        reads("in", "uint", n, f"({digit.contents}) + {digits} * random(1Mi)"),
        offsets,
        writes("out", "uint", room),
    ]
    if p.form == 1:
        buffers += [reads("values", "uint", n), writes("moved", "uint", room)]
    cost = Cost(
        n * (5 if p.form == 1 else 3), n * (1 + p.form) // 2, serial_nanoseconds=2 * digit.hottest * (p.form // 2)
    )
    return Kernel(body, {"EACH": each, "DIGITS": digits}, buffers, {}, (grid,), (block,), cost)


FAMILIES = [Family(bitonic_merge), Family(radix_scatter, 1, True)]
