"""Templates laid out for the scan, which finds who is worth scoring exactly when there are too many."""

import numpy as np

from gaitid_core.bayes.kernels.scanning import Table, norms_of
from gaitid_core.bayes.kernels.scoring import Coded
from gaitid_core.bayes.kernels.shapes import (
    CODE,
    CONTEXT,
    FAMILY,
    GLIMPSES,
    LEVEL_OF_COUNT,
    SIZE,
    SPACES,
    STRIDES,
)

NO_TABLE = Table(
    np.zeros(0, np.int64),
    np.zeros(0, np.int64),
    np.zeros((SPACES, 0, CODE), np.int8),
    np.zeros((SPACES, 0, 0, 0), np.float32),
    np.zeros(0, np.float32),
    np.zeros(0, np.float32),
    np.zeros(0, np.uint32),
)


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
        norms_of(coded, order),
        facts[order, GLIMPSES].astype(np.float32),
        facts[order, SIZE].astype(np.float32),
        people[order],
    )
