"""Joint numbers as NumPy integers: numba would compile a helper anew for each plain one passed to it."""

from typing import cast

import numpy as np

from gaitid_core.joints import OPPOSITE, OPTIONAL_JOINTS, Joint

JOINTS = 20  # those that both sensor models have
NUMBERS = cast(list[int], np.arange(JOINTS))
PELVIS, SPINE, NECK, HEAD = NUMBERS[:4]
SHOULDER_L, ELBOW_L, WRIST_L, HAND_L, SHOULDER_R, ELBOW_R, WRIST_R, HAND_R = NUMBERS[4:12]
HIP_L, KNEE_L, ANKLE_L, FOOT_L, HIP_R, KNEE_R, ANKLE_R, FOOT_R = NUMBERS[12:]

# Parents come before their children, so one sweep can fill a chain of missing joints.
PARENT = np.array([0, 0, 1, 1, 1, 4, 5, 6, 1, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18])
TWIN = np.array([int(joint) for joint in OPPOSITE[:JOINTS]])
IS_OPTIONAL = np.array([Joint(joint) in OPTIONAL_JOINTS for joint in range(JOINTS)])

# Axes of the walker's own frame.
FORWARD, UP, RIGHT = NUMBERS[:3]
