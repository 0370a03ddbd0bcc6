"""How contexts relate, and the shapes of the arrays that the kernels share."""

import numpy as np

from gaitid_core.contexts import CONTEXT_HEADINGS, Context, angle_between
from gaitid_core.gait.layout import BODY_FEATURES, GAIT_FEATURES

CONTEXTS = len(Context)

# Contexts that are mirror images share a view, and features are mirrored so that the near side is the left.
VIEW = np.array([0, 1, 2, 1, 0, 3, 4, 3])
VIEWS = 5
IS_MIRRORED = np.abs(CONTEXT_HEADINGS) > 90

# How a template relates to a probe. Another sensor model is compared as a far view is, and trusted less.
SAME, NEAR, FAR, OTHER_SENSOR = range(4)
_APART = angle_between(CONTEXT_HEADINGS[:, None], CONTEXT_HEADINGS)
RELATION = np.select([_APART == 0, (_APART <= 60) | (VIEW[:, None] == VIEW)], [SAME, NEAR], FAR)
SPACES = 3  # one for each relation but the last

# Three experts compare a probe with a template: on strides, on glimpses, and on glimpses if gait has changed.
GAIT, BODY, CHANGED = range(3)
EXPERTS = 3
AXES = np.cumsum([0, 192, 64, 32])  # where each expert's axes start in a code
CODE = int(AXES[-1])

# A summary is the mean stride, then the mean glimpse.
SUMMARY = GAIT_FEATURES + BODY_FEATURES

# Noise is tabulated for these numbers of windows.
LEVELS = np.array([1, 2, 3, 5, 9, 18, 40])
LEVEL_OF_COUNT = np.abs(np.log(np.arange(LEVELS[-1] + 1).clip(1)[:, None] / LEVELS)).argmin(axis=1)
