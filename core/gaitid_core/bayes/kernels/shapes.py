"""How contexts relate, and the shapes of the arrays that the kernels share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gaitid_core.contexts import Context, angle_between
from gaitid_core.gait.layout import BODY_FEATURES, GAIT_FEATURES

CONTEXTS = len(Context)
# Equal sectors. The paper's diagonals lie unevenly, so they would not be each other's mirror images.
HEADINGS = np.array([0.0, 45.0, 90.0, 135.0, 180.0, -135.0, -90.0, -45.0])

# Contexts that are mirror images share a view, and features are mirrored so that the near side is the left.
VIEW = np.array([0, 1, 2, 1, 0, 3, 4, 3])
VIEWS = 5
SYMMETRIC_VIEWS = VIEW[[Context.FRONTAL, Context.RECEDING]]
IS_MIRRORED = np.abs(HEADINGS) > 90

# How unlike two contexts look to the tracker, which fits someone walking away as if they faced it.
_APART = angle_between(HEADINGS[:, None], HEADINGS)
_SIDEWAYS = np.abs(np.cos(np.radians(HEADINGS)))
UNLIKENESS = 10 * np.abs(_SIDEWAYS[:, None] - _SIDEWAYS) + _APART / 100

# How a template relates to a probe. Another sensor model is compared as a far view is, and trusted less.
SAME, NEAR, FAR, OTHER_SENSOR = range(4)
RELATIONS = 4
RELATION = np.select([_APART == 0, (_APART <= 60) | (VIEW[:, None] == VIEW)], [SAME, NEAR], FAR)
SPACES = 3  # one for each relation but the last

# Three experts compare a probe with a template: on strides, on glimpses, and on glimpses if gait has changed.
GAIT, BODY, CHANGED = range(3)
EXPERTS = 3
AXES = np.cumsum([0, 192, 64, 32])  # where each expert's axes start in a code
CODE = int(AXES[-1])

# A summary is the mean stride, then the mean glimpse.
SUMMARY = GAIT_FEATURES + BODY_FEATURES

# Columns of a summary's facts. SIZE is the body's, in thousandths above the average walker's. A template's
# three spaces are numbered from FAMILY * SPACES.
CONTEXT, STRIDES, GLIMPSES, SIZE, SENSOR, FAMILY = range(6)
FACTS = 6

# What may mislead the scores in a context: how far the centre FOLLOWED the site away from the prior, the
# share of each person's own oddity that it so ABSORBED, the shift that was LEFT, on how FEW people the centre
# rests, how UNTAUGHT the prior is there, and how far ADRIFT: untaught, and a shift followed or left.
FOLLOWED, ABSORBED, LEFT, FEW, UNTAUGHT, ADRIFT = range(6)
DOUBTS = 6

# Noise is tabulated for these numbers of windows.
LEVELS = np.array([1, 2, 3, 5, 9, 18, 40])
LEVEL_OF_COUNT = np.abs(np.log(np.arange(LEVELS[-1] + 1).clip(1)[:, None] / LEVELS)).argmin(axis=1)


def sector_of(headings: ArrayLike) -> NDArray[np.int64]:
    return np.asarray(np.rint(np.asarray(headings) / 45.0) % CONTEXTS, np.int64)
