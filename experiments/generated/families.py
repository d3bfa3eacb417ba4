"""All the families, and the rule that sets a third of them aside."""

from experiments.generated import set_aside
from experiments.generated.development import (
    atomics,
    dense,
    graphs,
    images,
    layouts,
    lookups,
    particles,
    sorting,
    sparse,
    sums,
)
from experiments.generated.draw import digest
from experiments.generated.kernel import Family

DEVELOPMENT = [
    family
    for module in (atomics, dense, graphs, images, layouts, lookups, particles, sorting, sparse, sums)
    for family in module.FAMILIES
]


def by_folder() -> dict[str, list[Family]]:
    """The third whose names have the lowest digests are set aside, whatever the seed."""
    ranked = sorted(DEVELOPMENT + set_aside.FAMILIES, key=lambda family: digest(1, family.name))
    third = len(ranked) // 3
    if set(ranked[:third]) != set(set_aside.FAMILIES):
        raise ValueError("set_aside/ does not hold the families that the rule sets aside")
    return {"development": ranked[third:], "set-aside": ranked[:third]}
