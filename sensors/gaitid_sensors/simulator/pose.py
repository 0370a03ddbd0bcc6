"""The true position of every joint but SpineShoulder, from the steps and the walker's traits."""

import numpy as np

from gaitid_core.joints import JOINT_COUNT, Joint
from gaitid_sensors.simulator.anatomy import Anatomy
from gaitid_sensors.simulator.steps import Floats, Path, Steps, directions
from gaitid_sensors.simulator.walker import Walker

_UP = np.array([0.0, 1.0, 0.0])
_SIDES = np.array([-1.0, 1.0])  # left, right
_ANKLE_HEIGHT = 0.1
_FOOT_SLOPE = np.radians(32)
_SIDE_VIEW_NARROWING = 0.22  # the tracker sees shoulders and hips this much narrower from the side
_KNEE_BEND_SEEN = 0.55  # and knees straighter than they are
_TRUNK = [Joint.SpineMid, Joint.Neck, Joint.Head]


def _pair(name: str) -> list[Joint]:
    return [Joint[f"{name}Left"], Joint[f"{name}Right"]]


def pose(walker: Walker, anatomy: Anatomy, steps: Steps, path: Path, times: Floats) -> Floats:
    """Positions of shape (frames, joints, 3), with the floor at y = 0."""
    phase, effort = steps.phase(times), np.interp(times, steps.times, steps.effort)
    distances = steps.pelvis(times)
    headings = path.headings(distances)
    forward, right = directions(headings)
    thigh = anatomy.thigh * walker["thigh"] * walker["size"]
    shank = anatomy.shank * walker["shank"] * walker["size"]

    body = _upper_body(walker, anatomy, phase, effort, 1 - _SIDE_VIEW_NARROWING * np.cos(headings) ** 2)
    waves = np.stack([np.cos(phase), np.sin(phase), np.cos(2 * phase), np.sin(2 * phase)], axis=1)
    quirks = walker.quirks[0] + np.tensordot(waves * effort[:, None], walker.quirks[1:], axes=1)
    # The pelvis is ahead of the feet's midpoint, lowest when both are down, and sways over the planted one.
    body[..., 0] += 0.015
    body[..., 1] += _ANKLE_HEIGHT + 0.99 * (thigh + shank) - anatomy.hip[1] * walker["size"]
    body[..., 1] -= (walker["bounce"] * effort * (1.3 + np.cos(2 * phase)))[:, None]
    body[..., 2] -= (walker["sway"] * effort * np.sin(phase))[:, None]
    axes = np.stack([forward, np.broadcast_to(_UP, forward.shape), right], axis=1)
    joints: Floats = (body + quirks) @ axes + path.points(distances)[:, None]

    ankles, feet = _feet(walker, anatomy, steps, path, times)
    knees = _knees(joints[:, _pair("Hip")], ankles, forward[:, None], thigh, shank)
    joints[:, _pair("Knee")] = knees + (quirks[:, _pair("Knee")] + np.outer(_SIDES, (0, 0, 0.025))) @ axes
    joints[:, _pair("Ankle")], joints[:, _pair("Foot")] = ankles, feet
    return joints


def _upper_body(walker: Walker, anatomy: Anatomy, phase: Floats, effort: Floats, width: Floats) -> Floats:
    """Forward, up and to the right of the pelvis."""
    size, trunk = walker["size"], walker["trunk"]
    body = np.zeros((len(phase), JOINT_COUNT, 3))
    spine = np.array([anatomy.spine_mid, anatomy.neck, anatomy.neck]) * trunk
    spine[-1] += np.multiply(anatomy.head_from_neck, walker["head"])
    body[:, _TRUNK] = spine
    # Positive on the side whose leg trails, which is the side whose arm and shoulder lead.
    beat = (effort * np.cos(phase))[:, None] * _SIDES
    twist = np.radians(walker["twist"]) * beat
    for name, (ahead, up, out), turn in (
        ("Shoulder", np.multiply(anatomy.shoulder, (1, trunk, walker["shoulders"])), twist),
        ("Hip", np.multiply(anatomy.hip, (1, 1, walker["hips"])), -0.6 * twist),
    ):
        body[:, _pair(name), 0] = ahead + out * turn
        body[:, _pair(name), 1] = up
        body[:, _pair(name), 2] = out * width[:, None] * _SIDES
    body[..., 0] += body[..., 1] * np.radians(walker["lean"])

    swing = beat * (walker["left_arm_swing"], walker["right_arm_swing"])
    upper = _hanging(swing, walker["arm_spread"])
    lower = _hanging(swing + walker["elbow_bend"] + walker["elbow_swing"] * beat, walker["arm_spread"] - 12)
    hand = anatomy.hand * walker["hand"]
    body[:, _pair("Elbow")] = body[:, _pair("Shoulder")] + upper * anatomy.upper_arm * walker["upper_arm"]
    wrists = body[:, _pair("Elbow")] + lower * anatomy.forearm * walker["forearm"]
    for name, reach in (("Wrist", 0.0), ("Hand", 1.0), ("HandTip", 2.0), ("Thumb", 1.05)):
        body[:, _pair(name)] = wrists + lower * hand * reach
    body[:, _pair("Thumb"), 0] += 0.45 * hand
    return body * size


def _hanging(forward_degrees: Floats, outward_degrees: float) -> Floats:
    """The direction of each arm's segment."""
    ahead, out = np.radians(forward_degrees), np.radians(outward_degrees)
    sideways = np.broadcast_to(np.sin(out) * _SIDES, ahead.shape)
    return np.stack([np.sin(ahead) * np.cos(out), -np.cos(ahead) * np.cos(out), sideways], axis=-1)


def _feet(walker: Walker, anatomy: Anatomy, steps: Steps, path: Path, times: Floats) -> tuple[Floats, Floats]:
    distances, swing, vigour = steps.feet(times)
    headings = path.headings(distances)
    raised = vigour * np.sin(np.pi * swing**0.8) ** 3  # the heel is highest early in the swing
    ankles = path.points(distances) + directions(headings)[1] * (_SIDES * walker["step_width"] / 2)[:, None]
    ankles[..., 1] = _ANKLE_HEIGHT + walker["foot_lift"] * raised
    toes = directions(headings - _SIDES * np.radians(walker["toe_out"]))[0]
    slope = (_FOOT_SLOPE + 0.45 * raised)[..., None]
    length = anatomy.foot * walker["foot"] * walker["size"]
    return ankles, ankles + length * (toes * np.cos(slope) - _UP * np.sin(slope))


def _knees(hips: Floats, ankles: Floats, forward: Floats, thigh: float, shank: float) -> Floats:
    """Bent forward. A leg that cannot reach is stretched, as the tracker's are."""
    reach = np.linalg.norm(ankles - hips, axis=-1, keepdims=True)
    along = (ankles - hips) / reach
    bent = np.minimum(reach, 0.998 * (thigh + shank))
    down = (thigh**2 - shank**2 + bent**2) / (2 * bent)
    out = forward - along * (forward * along).sum(axis=-1, keepdims=True)
    out /= np.linalg.norm(out, axis=-1, keepdims=True)
    return np.asarray(
        hips + along * down * reach / bent + out * _KNEE_BEND_SEEN * np.sqrt(thigh**2 - down**2)
    )
