"""Traversals of graphs and linked structures."""

from experiments.generated.distributions import keys, rows, share
from experiments.generated.draw import Draw
from experiments.generated.kernel import Cost, Family, Kernel, Point, groups, reads, steers, writes


def frontier_expand(d: Draw, p: Point) -> Kernel:
    """A level of a breadth-first search: top-down over all nodes, from a queue into a queue, or bottom-up."""
    block, team = d.block(64), d.pick(1, 4, 32) if p.form == 1 else 1
    degree, percent = p.draw.scale(4, 32), p.draw.scale(4, 50)
    nodes = groups(p.size, degree)
    graph = rows(p, nodes, degree, team, 700)
    targets = keys(p, graph.total, nodes)
    active, unseen = share(p, nodes, percent), p.draw.scale(5, 60)
    body = (
        """
        if (GID >= count || levels[GID] != 3) return;
        for (uint e = starts[GID], end = starts[GID + 1]; e < end; e++)
            if (levels[edges[e]] < 0) levels[edges[e]] = 4;
        """,
        """
        if (GID / TEAM >= count) return;
        const uint node = frontier[GID / TEAM];
        for (uint e = starts[node] + LID % TEAM, end = starts[node + 1]; e < end; e += TEAM) {
            const uint other = edges[e];
            if (levels[other] < 0 && ATOMIC_CAS(&levels[other], -1, 4) == -1) next[ATOMIC_ADD(tail, 1u)] = other;
        }
        """,
        """
        if (GID >= count || levels[GID] >= 0) return;
        for (uint e = starts[GID], end = starts[GID + 1]; e < end; e++)
            if (levels[edges[e]] == 3) {
                levels[GID] = 4;
                break;
            }
        """,
    )[p.form]
    levels = f"{active} ? 3 : random(100) < {unseen} ? -1 : 2"
    if p.form == 2:
        levels = f"{active} ? -1 : random(100) < {unseen // 2} ? 3 : 2"
    buffers = [
        reads("starts", "uint", nodes + 1, graph.starts),
        reads("edges", "uint", graph.total, targets.contents, sparse=True),
        steers("levels", "int", nodes, levels),
    ]
    count, visited = nodes, graph.total * percent // 100
    if p.form == 1:
        count = groups(nodes * percent, 100)
        order = p.draw.pick(f"shuffle(i, {nodes})", f"i * {nodes} / {count}")
        buffers += [
            reads("frontier", "uint", count, order),
            writes("next", "uint", nodes),
            steers("tail", "uint", 1, "0"),
        ]
    cost = Cost(3 * count * team + 2 * min(graph.total, 4 * visited), visited // 2)
    return Kernel(body, {"TEAM": team}, buffers, {"count": count}, (groups(count * team, block),), (block,), cost)


def edge_relax(d: Draw, p: Point) -> Kernel:
    """A pass over a list of edges: shortest paths, the hooking of components, or rank pushed in fixed point."""
    block, each, degree = d.block(64), d.pick(1, 2, 4), p.draw.scale(2, 32)
    n = p.size
    nodes = groups(n, degree)
    targets = keys(p, n, nodes)
    step = (
        "const uint offer = old[a] + weights[e];\n            if (offer < state[b]) ATOMIC_MIN(&state[b], offer);",
        "const uint x = old[a], y = old[b];\n            if (x != y) ATOMIC_MIN(&state[max(x, y)], min(x, y));",
        "ATOMIC_ADD(&state[b], old[a] / 16);",
    )[p.form]
    body = f"""
        for (uint e = GROUP * EACH * BLOCK + LID; e < min(n, (GROUP + 1) * EACH * BLOCK); e += BLOCK) {{
            const uint a = sources[e], b = targets[e];
            {step}
        }}
    """
    old = ("random(1000)", f"i - i % {p.draw.pick(1, 4, 16)}", "random(1000)")[p.form]
    buffers = [
        reads("sources", "uint", n, p.draw.pick(f"i / {degree}", f"i / {degree}", f"random({nodes})")),
        reads("targets", "uint", n, targets.contents),
        reads("old", "uint", nodes, old, sparse=True),
        (writes if p.form else steers)("state", "uint", nodes, "i" if p.form == 1 else "random(1000)", sparse=True),
    ]
    if p.form == 0:
        buffers.append(reads("weights", "uchar", n))
    cost = Cost(5 * n, 2 * targets.scattered, serial_nanoseconds=targets.hottest if p.form else 0)
    return Kernel(body, {"EACH": each}, buffers, {"n": n}, (groups(n, block * each),), (block,), cost)


def pointer_chase(d: Draw, p: Point) -> Kernel:
    """Dependent loads: walks along lists, climbs to the roots of a forest, or descents of decision trees."""
    block, words = d.block(), d.pick(2, 4, 8)
    nodes, hops = p.table(4 * words), p.draw.scale(4, 32)
    n = groups(p.size, hops)
    heads = keys(p, n, nodes).contents
    if p.form == 0:
        body = """
            if (GID >= n) return;
            uint node = heads[GID], sum = 0;
            for (uint left = lengths[GID]; left > 0; left--) {
                sum += links[node * WORDS + 1];
                node = links[node * WORDS];
            }
            out[GID] = sum;
        """
        lengths = p.draw.pick(f"{hops}", f"1 + random({2 * hops})")
        if p.skewed:
            longest = p.steps(600)
            lengths = p.draw.pick(
                f"min({longest}, {hops} * 200k / (1 + random(1M)))", f"i >= {n - 100} ? {longest} : {hops}"
            )
        extra = [reads("lengths", "uint", n, lengths)]
        links = p.draw.pick(f"random({nodes})", f"(i / {words} + 1 + random(64)) % {nodes}")
    elif p.form == 1:
        body = """
            if (GID >= n) return;
            uint node = heads[GID];
            for (uint parent; (parent = links[node * WORDS]) != node;) node = parent;
            out[GID] = node;
        """
        extra = []
        links = f"random({hops}) ? max(0, i / {words} - 1 - random({p.draw.scale(16, 65536)})) : i / {words}"
        if p.skewed:
            chain = p.steps(300)
            links = f"i / {words} >= {nodes - chain} ? max(0, i / {words} - 1) : {links}"
    else:
        depth = p.draw.between(6, min(18, nodes.bit_length() - 2))
        hops, n = depth, groups(p.size, depth)
        body = """
            if (GID >= n) return;
            const uint root = heads[GID];
            uint node = 0;
            for (uint test; (test = links[(root + node) * WORDS]) != 0;)
                node = 2 * node + 1 + (features[test % 8 * n + GID] > links[(root + node) * WORDS + 1]);
            out[GID] = node;
        """
        tree = 2 << depth
        heads = f"({keys(p, n, nodes // tree).contents}) * {tree}"
        links = (
            f"i % {words} == 0 && (i / {words} % {tree} >= {tree // 2 - 1} || random(24) == 0) ? 0 : 1 + random(100)"
        )
        extra = [reads("features", "uint", 8 * n)]
    buffers = [reads("heads", "uint", n, heads), reads("links", "uint", nodes * words, links, sparse=True), *extra]
    cost = Cost(n * (3 + 3 * hops), n * hops)
    return Kernel(
        body, {"WORDS": words}, [*buffers, writes("out", "uint", n)], {"n": n}, (groups(n, block),), (block,), cost
    )


FAMILIES = [Family(frontier_expand, 2, True), Family(edge_relax, 2, True), Family(pointer_chase, 2, True)]
