"""Who is worth scoring exactly, when there are too many to score all."""

import math

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.kernels.scanning import Table, scan
from gaitid_core.bayes.kernels.scoring import Coded, Placed, best
from gaitid_core.bayes.kernels.shapes import CONTEXT, FAMILY, GLIMPSES, LEVEL_OF_COUNT, SIZE, SPACES, STRIDES

SPARE = 10  # people kept besides those wanted, and more where there are more rivals


def tabulate(coded: Coded) -> Table:
    facts = coded.facts
    levels = LEVEL_OF_COUNT[facts[:, [STRIDES, GLIMPSES]].clip(max=len(LEVEL_OF_COUNT) - 1)]
    keys = np.column_stack([levels, facts[:, STRIDES] > 0, facts[:, [CONTEXT, FAMILY]]])
    order = np.lexsort(keys.T)
    starts = np.flatnonzero(np.diff(keys[order], axis=0, prepend=-1).any(axis=1))
    people = np.repeat(np.arange(len(coded.starts) - 1, dtype=np.uint32), np.diff(coded.starts))
    return Table(
        np.append(starts, len(order)),
        order[starts],
        np.stack([coded.codes[order, relation] for relation in range(SPACES)]),
        facts[order, GLIMPSES].astype(np.float32),
        facts[order, SIZE].astype(np.float32),
        people[order],
    )


def kept(wanted: int, people: int) -> int:
    return wanted + SPARE + math.isqrt(people) // 16


def shortlist(
    probe: Placed, coded: Coded, table: Table, calibration: NDArray[np.float64], wanted: int
) -> NDArray[np.int64]:
    """Includes the `wanted` best, all but always."""
    scores = scan(probe, coded, table, calibration)
    return best(scores, kept(wanted, len(scores)))
