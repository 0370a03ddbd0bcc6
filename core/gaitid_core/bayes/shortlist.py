"""Who is worth scoring exactly, when there are too many to score all."""

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.blocks import Block
from gaitid_core.bayes.kernels.scanning import Table, scan
from gaitid_core.bayes.kernels.scoring import weigh_templates
from gaitid_core.bayes.kernels.shapes import (
    AXES,
    CONTEXT,
    EXPERTS,
    FAMILY,
    FAR,
    GAIT,
    GLIMPSES,
    LEVEL_OF_COUNT,
    SPACES,
    STRIDES,
)
from gaitid_core.bayes.templates import Probe

MIN_TRUST = 0.5  # beside a person's most trusted template, for another to be scanned too
USUAL_WINDOWS = 5  # in a probe
_ROWS_AT_ONCE = 16384


class Shortlist:
    """A table for each sensor model and context of a probe, built on first use."""

    def __init__(self, block: Block, calibration: NDArray[np.float64]) -> None:
        self._block, self._calibration = block, calibration
        self._tables: dict[tuple[int, int], Table] = {}

    def people(self, probe: Probe, wanted: int) -> NDArray[np.int64]:
        """Includes the `wanted` best, all but always."""
        found = [
            scan(summary, strides > 0, self.table(probe.sensor, context), self._block.spaces.axes,
                 self._calibration, wanted)
            for summary, (context, strides) in zip(
                probe.summaries, probe.facts[:, [CONTEXT, STRIDES]].tolist(), strict=True
            )
        ]  # fmt: skip
        return np.array(sorted({person for people in found for person in people.tolist()}), np.int64)

    def table(self, sensor: int, context: int) -> Table:
        if (sensor, context) not in self._tables:
            self._tables[sensor, context] = _tabulate(self._block, sensor, context)
        return self._tables[sensor, context]


def _tabulate(block: Block, sensor: int, context: int) -> Table:
    hows, trusts = weigh_templates(context, sensor, block.facts)
    owners = np.repeat(block.everyone, np.diff(block.starts))
    most = np.zeros(len(block.everyone))
    np.maximum.at(most, owners, trusts)
    rows = np.flatnonzero(trusts >= MIN_TRUST * most[owners])
    facts = block.facts[rows]
    levels = LEVEL_OF_COUNT[facts[:, [STRIDES, GLIMPSES]].clip(max=len(LEVEL_OF_COUNT) - 1)]
    spaces = facts[:, FAMILY] * SPACES + hows[rows].clip(max=FAR)
    keys = np.column_stack([spaces, hows[rows], facts[:, STRIDES] > 0, levels[:, 0] // 2])
    order = np.lexsort(keys.T)
    rows, keys, levels = rows[order], keys[order], levels[order]
    starts = np.flatnonzero(np.diff(keys, axis=0, prepend=-1).any(axis=1))
    ends = np.append(starts[1:], len(rows))[: len(starts)]

    codes = block.codes[rows, hows[rows].clip(max=FAR)]
    weights = np.empty((len(starts), codes.shape[1]), np.float32)
    norms = np.empty((len(rows), EXPERTS), np.float32)
    for group, (start, end) in enumerate(zip(starts, ends, strict=True)):
        strides, glimpses = np.rint(levels[start:end].mean(axis=0)).astype(int)
        tabulated = block.spaces.weights[keys[start, 0], LEVEL_OF_COUNT[USUAL_WINDOWS]]
        weights[group] = tabulated[glimpses]
        weights[group, : AXES[GAIT + 1]] = tabulated[strides, : AXES[GAIT + 1]]
        for first in range(start, end, _ROWS_AT_ONCE):
            some = slice(first, min(first + _ROWS_AT_ONCE, end))
            squares = np.square(codes[some], dtype=np.float32) * weights[group]
            norms[some] = np.add.reduceat(squares, AXES[:-1], axis=1) / 2
    return Table(np.column_stack([starts, ends, keys[starts, :3]]), weights, codes, norms, owners[rows])
