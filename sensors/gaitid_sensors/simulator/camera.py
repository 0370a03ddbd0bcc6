"""What a Kinect makes of a true pose: its own axes, noise, hidden limbs, and no sense of front and back."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaitid_core.joints import OPPOSITE, Joint, JointState
from gaitid_sensors.simulator.steps import Floats, directions

# Metres on each axis, seen from the front at 3 m: jitter from frame to frame, and an error that wanders.
_NOISE = {
    "Spine": (0.002, 0.004),
    "Neck": (0.002, 0.005),
    "Head": (0.002, 0.006),
    "Shoulder": (0.0025, 0.006),
    "Elbow": (0.003, 0.009),
    "Wrist": (0.004, 0.009),
    "Hand": (0.004, 0.012),
    "Thumb": (0.009, 0.014),
    "Hip": (0.0025, 0.004),
    "Knee": (0.004, 0.014),
    "Ankle": (0.0035, 0.008),
    "Foot": (0.006, 0.014),
}
_JITTER, _WANDER = np.array(
    [next(noise for part, noise in _NOISE.items() if joint.name.startswith(part)) for joint in Joint]
).T
_WANDER_SECONDS = 0.2
_SIDE = np.array([("Right" in joint.name) - ("Left" in joint.name) for joint in Joint])
_IS_LEG = np.array([joint.name.startswith(("Knee", "Ankle", "Foot")) for joint in Joint])
_IS_ARM = np.array([joint.name.startswith(("Elbow", "Wrist", "Hand", "Thumb")) for joint in Joint])
_HIDDEN_WITHIN = 0.13  # metres ahead of or behind the joint that hides another
_BACK_TURNED = np.sin(np.radians(-20))


@dataclass(frozen=True, slots=True)
class Mount:
    height: float = 1.0  # metres
    tilt: float = 0.0  # degrees downward
    reports_floor: bool = True
    pans: bool = False  # follows the walker, so that the pelvis hardly moves

    @property
    def floor(self) -> Floats | None:
        return np.append(self._rotation[:, 1], self.height) if self.reports_floor else None

    def to_camera(self, points: Floats) -> Floats:
        return (points - (0, self.height, 0)) @ self._rotation.T

    @property
    def _rotation(self) -> Floats:
        cosine, sine = np.cos(np.radians(self.tilt)), np.sin(np.radians(self.tilt))
        return np.array([[1, 0, 0], [0, cosine, sine], [0, -sine, cosine]])


def track(
    joints: Floats, headings: Floats, times: Floats, noise: float, random: np.random.Generator
) -> tuple[Floats, NDArray[np.int64]]:
    """Positions and joint states as the tracker reports them, still in the floor's axes."""
    forward, right = directions(headings)
    sight = joints[:, Joint.SpineBase] * (1, 0, 1)
    distance = np.linalg.norm(sight, axis=1, keepdims=True)
    # 1 for a joint on the far side of a body seen side-on, -1 on the near side.
    far_side = (right * sight).sum(axis=1, keepdims=True) / distance * _SIDE
    ahead = np.einsum("fjk,fk->fj", joints, forward)
    behind_trunk = _IS_ARM & (np.abs(ahead - ahead[:, [Joint.SpineMid]]) < 1.5 * _HIDDEN_WITHIN)
    behind_leg = _IS_LEG & (np.abs(ahead - ahead[:, OPPOSITE]) < _HIDDEN_WITHIN)
    hidden = (far_side > 0.7) & (behind_trunk | behind_leg)

    scale = noise * np.clip(0.4 + distance / 5, 0.8, 1.4) * (1 + 0.6 * np.maximum(far_side, 0) + 1.2 * hidden)
    position = times / _WANDER_SECONDS
    knot, share = position.astype(np.int64), (position % 1)[:, None, None]
    knots = random.normal(size=(knot[-1] + 2, *joints.shape[1:])) * _WANDER[:, None]
    errors = knots[knot] * (1 - share) + knots[knot + 1] * share
    errors += random.normal(size=joints.shape) * _JITTER[:, None]
    seen, states = (
        joints + errors * scale[..., None],
        np.where(hidden, JointState.INFERRED, JointState.TRACKED),
    )
    # The tracker does not see this joint but places it between its neighbours.
    seen[:, Joint.SpineShoulder] = 0.246 * seen[:, Joint.SpineMid] + 0.754 * seen[:, Joint.Neck]

    receding = np.sin(headings) < _BACK_TURNED
    seen[receding], states[receding] = seen[receding][:, OPPOSITE], states[receding][:, OPPOSITE]
    return seen, states
