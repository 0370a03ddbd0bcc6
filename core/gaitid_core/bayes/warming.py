"""Compiles the default method's kernels, or loads them from the cache, on an empty gallery."""

import numpy as np

from gaitid_core.bayes.blocks import Block
from gaitid_core.bayes.centring import Centring
from gaitid_core.bayes.kernels.scoring import best, fuse
from gaitid_core.bayes.kernels.searching import search
from gaitid_core.bayes.kernels.shapes import CONTEXTS, SUMMARY
from gaitid_core.bayes.shortlist import tabulate
from gaitid_core.bayes.spaces import Spaces
from gaitid_core.bayes.statistics import GLIMPSE, SENSORS, STRIDE, Estimate, Key, Statistics
from gaitid_core.bayes.templates import NO_TEMPLATES, probe_of
from gaitid_core.gait.layout import BODY_FEATURES, GAIT_FEATURES, WIDTH
from gaitid_core.gait.marks import COLUMNS
from gaitid_core.walks import Walk


def warm_up() -> None:
    sizes = {STRIDE: GAIT_FEATURES, GLIMPSE: BODY_FEATURES}
    spaces = Spaces(
        Statistics({Key("spread", key, 0): Estimate(np.ones(size), 1) for key, size in sizes.items()})
    )
    nothing, calibration = np.zeros((1, CONTEXTS, SUMMARY), np.float32), np.zeros((1, 1, 1, 1))
    centring = Centring(nothing, nothing, nothing, np.zeros((1, 1, 1)))
    block = Block([NO_TEMPLATES], spaces, centring, lean=False)
    probe = probe_of(Walk(SENSORS[0], np.empty((0, COLUMNS)), np.empty((0, WIDTH), np.float32)), centring)
    best(fuse(block.pairs(probe, block.everyone), 1, calibration)[0], 1)
    search(probe.summaries, probe.facts, block.coded, tabulate(block.coded), calibration, 1)
