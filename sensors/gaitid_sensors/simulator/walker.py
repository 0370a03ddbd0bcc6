"""A simulated person: how their body and gait differ from the average one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gaitid_core.joints import JOINT_COUNT, OPPOSITE, Joint

# Mean, spread between people and spread between one person's walks. The spreads of lengths follow the
# Kinect v2 recordings of Jun et al. (2020) and Dutra (2016); those of the gait are plausible, not fitted.
_TRAITS = {
    # Multiples of the average body's lengths.
    "size": (1.0, 0.05, 0.004),
    "trunk": (1.0, 0.035, 0.012),
    "head": (1.0, 0.055, 0.025),
    "shoulders": (1.0, 0.05, 0.012),
    "hips": (1.0, 0.06, 0.03),
    "upper_arm": (1.0, 0.045, 0.02),
    "forearm": (1.0, 0.045, 0.02),
    "hand": (1.0, 0.09, 0.06),
    "thigh": (1.0, 0.06, 0.015),
    "shank": (1.0, 0.05, 0.02),
    "foot": (1.0, 0.045, 0.04),
    # Seconds and metres.
    "step_time": (0.55, 0.04, 0.012),
    "step_length": (0.58, 0.04, 0.015),
    "step_width": (0.135, 0.025, 0.008),
    "foot_lift": (0.09, 0.018, 0.005),
    "bounce": (0.018, 0.004, 0.001),
    "sway": (0.02, 0.006, 0.002),
    # Degrees.
    "lean": (0.0, 2.5, 0.7),
    "twist": (5.0, 1.7, 0.5),
    "toe_out": (3.0, 5.0, 1.5),
    "left_arm_swing": (12.0, 4.0, 1.3),
    "right_arm_swing": (11.0, 4.0, 1.3),
    "arm_spread": (15.0, 3.0, 0.8),
    "elbow_bend": (18.0, 5.5, 1.5),
    "elbow_swing": (9.0, 3.5, 1.2),
}
_MEAN, _BETWEEN_PEOPLE, _BETWEEN_WALKS = np.array(list(_TRAITS.values())).T
_SLOTS = {name: slot for slot, name in enumerate(_TRAITS)}
_MOST_UNUSUAL = 2.5  # standard deviations: keeps every length and time positive
_QUIRK_METRES = np.array([0.006, 0.004, 0.004, 0.002, 0.002])[:, None, None]
_LEEWAY = np.array([[0.3 if joint.name.startswith(("Spine", "Neck", "Hip")) else 1.0] for joint in Joint])


@dataclass(frozen=True, slots=True, eq=False)
class Walker:
    seed: int
    traits: NDArray[np.float64]
    # Each joint's own offset and first two harmonics, forward, up and to the right: (5, joints, 3).
    quirks: NDArray[np.float64]

    @classmethod
    def from_seed(cls, seed: int) -> Self:
        random = np.random.default_rng([seed, 0])
        quirks = random.normal(size=(len(_QUIRK_METRES), JOINT_COUNT, 3)) * _QUIRK_METRES * _LEEWAY
        # The two sides mirror each other half a stride apart, which negates the first harmonic.
        mirrored = quirks[:, OPPOSITE] * (1, 1, -1) * np.array([1, -1, -1, 1, 1])[:, None, None]
        return cls(seed, _MEAN + _BETWEEN_PEOPLE * _deviations(random), 0.8 * quirks + 0.6 * mirrored)

    def __getitem__(self, trait: str) -> float:
        return float(self.traits[_SLOTS[trait]])

    def on_another_walk(self, random: np.random.Generator) -> Self:
        """Nobody walks, or is measured, quite the same way twice."""
        return replace(self, traits=self.traits + _BETWEEN_WALKS * _deviations(random))


def _deviations(random: np.random.Generator) -> NDArray[np.float64]:
    return np.clip(random.normal(size=len(_TRAITS)), -_MOST_UNUSUAL, _MOST_UNUSUAL)
