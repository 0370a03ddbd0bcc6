"""A whole search in one call, since passing arrays to and from each step would cost as much as the steps."""

import math

import numpy as np

from gaitid_core.bayes.kernels.placing import Floats
from gaitid_core.bayes.kernels.scanning import Table, scan
from gaitid_core.bayes.kernels.scoring import Coded, Doubles, Integers, best, compare, fuse, situate
from gaitid_core.jit import kernel

SPARE = 10  # people shortlisted besides those wanted, and more where there are more rivals


@kernel
def shortlisted(wanted: int, people: int) -> int:
    """How many of the best rough scores include the `wanted` best exact ones, all but always."""
    return wanted + SPARE + int(math.sqrt(people)) // 16


@kernel
def search(
    summaries: Floats, seen: Integers, coded: Coded, table: Table, calibration: Doubles, wanted: int
) -> Doubles:
    """A row for each of the best people: their number, score and bar. An empty table means scoring all."""
    probe, everyone = situate(summaries, seen, coded), len(coded.starts) - 1
    if len(table.firsts):
        people = best(scan(probe, coded, table, calibration), shortlisted(wanted, everyone))
    else:
        people = np.arange(everyone)
    scores, bars = fuse(compare(probe, coded, people), len(people), calibration)
    top = best(scores, wanted)
    found = np.empty((len(top), 3))
    for rank, place in enumerate(top):
        found[rank, 0], found[rank, 1], found[rank, 2] = people[place], scores[place], bars[place]
    return found
