"""The families that are set aside. Whoever works on the model should not read this folder."""

from experiments.generated.set_aside import gathers, grids, products, streams, uneven

FAMILIES = [family for module in (gathers, grids, products, streams, uneven) for family in module.FAMILIES]
