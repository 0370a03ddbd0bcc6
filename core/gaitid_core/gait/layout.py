"""What each of the default method's features is.

A glimpse has the first `BODY_FEATURES`, which need no cycle; a stride has all `GAIT_FEATURES`.
"""

from typing import NamedTuple

import numpy as np

from gaitid_core.cycles import FEATURE_NAMES
from gaitid_core.gait import anatomy as a


class Feature(NamedTuple):
    statistic: str
    joints: tuple[int, ...]  # one for a coordinate, two for a distance
    axis: int | None = None


def _with_twins(*pairs: tuple[int, int]) -> list[tuple[int, ...]]:
    both = [tuple(sorted(side)) for pair in pairs for side in (pair, a.TWIN[list(pair)].tolist())]
    return list(dict.fromkeys(both))


# Hands and feet are placed from wrists and ankles, the rest from the middle of the torso.
PLACED = np.array([joint for joint in range(a.JOINTS) if joint != a.NECK])
TORSO = np.array([a.PELVIS, a.SPINE, a.SHOULDER_L, a.SHOULDER_R, a.HIP_L, a.HIP_R])
_BONES = _with_twins(
    *((int(a.PARENT[joint]), int(joint)) for joint in PLACED[1:]),
    (a.SHOULDER_L, a.SHOULDER_R),
    (a.HIP_L, a.HIP_R),
    (a.HEAD, a.SHOULDER_L),
    (a.SHOULDER_L, a.HIP_L),
    (a.PELVIS, a.HEAD),
    (a.SPINE, a.HIP_L),
)
_REACHES = _with_twins(
    (a.HIP_L, a.ANKLE_L),
    (a.SHOULDER_L, a.WRIST_L),
    (a.HEAD, a.ANKLE_L),
    *((joint, int(a.TWIN[joint])) for joint in (a.ANKLE_L, a.KNEE_L, a.WRIST_L, a.ELBOW_L)),
)
SPANS = np.array(_BONES + _REACHES)
BONE_COUNT = len(_BONES)


def _coordinates(*statistics: str) -> list[Feature]:
    return [
        Feature(name, (int(joint),), axis) for name in statistics for joint in PLACED for axis in range(3)
    ]


_BODY = [Feature("mean", span) for span in _BONES + _REACHES] + _coordinates("mean")
FEATURES = (
    *_BODY,
    *_coordinates("spread", "cos 1", "sin 1", "cos 2", "sin 2"),
    *(Feature(name, span) for name in ("least", "most") for span in _REACHES),
    Feature("log seconds", ()),
)
BODY_FEATURES, GAIT_FEATURES = len(_BODY), len(FEATURES)
WIDTH = GAIT_FEATURES + len(FEATURE_NAMES)  # a row of features: these, then the paper's

# Recordings without hands or feet are "lean": these features mean nothing there.
IS_EXTREMITY = np.array([bool(a.IS_OPTIONAL[list(feature.joints)].any()) for feature in FEATURES])
EXTREMITY_BONES = np.flatnonzero(IS_EXTREMITY[:BONE_COUNT])

# A walker's mirror image has `features[MIRROR_INDEX] * MIRROR_SIGN`. Its cycle starts a step later,
# which turns the first harmonic over.
_PLACES = {feature: index for index, feature in enumerate(FEATURES)}
MIRROR_INDEX = np.array(
    [_PLACES[f._replace(joints=tuple(sorted(a.TWIN[list(f.joints)].tolist())))] for f in FEATURES]
)
MIRROR_SIGN = np.array(
    [
        (-1) ** ((f.axis == a.RIGHT and f.statistic != "spread") + f.statistic.endswith(" 1"))
        for f in FEATURES
    ],
    dtype=np.float32,
)
