"""Which way is up, and which way someone walks, from a fixed or a panning sensor alike."""

import math

from gaitid_core.gait.anatomy import (
    ANKLE_L,
    ANKLE_R,
    HIP_L,
    HIP_R,
    KNEE_L,
    KNEE_R,
    PELVIS,
    SHOULDER_L,
    SHOULDER_R,
)
from gaitid_core.gait.vectors import (
    Doubles,
    Floats,
    Vector,
    add,
    at,
    cross,
    dot,
    flatten,
    norm,
    scale,
    span,
    sub,
    unit,
)
from gaitid_core.jit import inline, kernel

NOWHERE = (0.0, 0.0, 0.0)
CROSSING_SPEED = 0.55  # metres a second; a panning sensor lets the pelvis drift more slowly than this
DEPTH_SPEED = 0.28  # panning cannot fake motion toward or away from the sensor
MIN_SWING, MIN_SWING_IN_PLACE = 0.1, 0.45  # metres; more when the feet are the only sign of walking
MIN_UPRIGHT = 0.5  # cosine of the largest tilt of a sensor


@kernel
def body_axis(frames: Floats, first: int, last: int) -> Vector:
    """Up, as the mean line from ankles to shoulders.

    It levels a tilted sensor with or without a floor plane, so both give the same features.
    """
    total = NOWHERE
    for frame in range(first, last + 1):
        total = add(total, span(frames, frame, ANKLE_L, SHOULDER_L))
        total = add(total, span(frames, frame, ANKLE_R, SHOULDER_R))
    return unit(total)


@kernel
def direction(times: Doubles, frames: Floats, first: int, last: int, up: Vector) -> Vector:
    """The level unit vector along which the pelvis passes over the planted foot; NOWHERE if it does not."""
    if up[1] < MIN_UPRIGHT:
        return NOWHERE
    moved = sub(at(frames, last, PELVIS), at(frames, first, PELVIS))
    velocity = scale(flatten(moved, up), 1.0 / (times[last] - times[first]))
    in_depth = abs(dot(velocity, unit(flatten(at(frames, last, PELVIS), up))))
    if norm(velocity) > CROSSING_SPEED or in_depth > DEPTH_SPEED:
        forward = unit(velocity)  # the sensor is fixed, so the planted foot is still
        return forward if _swing(frames, first, last, forward) >= MIN_SWING else NOWHERE
    axis = _swing_axis(frames, first, last, up)
    if _swing(frames, first, last, axis) < MIN_SWING_IN_PLACE:
        return NOWHERE
    return scale(axis, math.copysign(1.0, _forward_vote(frames, first, last, up, axis)))


@inline
def _swing(frames: Floats, first: int, last: int, axis: Vector) -> float:
    """How far the feet move past each other along `axis`."""
    least, most = math.inf, -math.inf
    for frame in range(first, last + 1):
        parted = dot(span(frames, frame, ANKLE_R, ANKLE_L), axis)
        least, most = min(least, parted), max(most, parted)
    return most - least


@inline
def _swing_axis(frames: Floats, first: int, last: int, up: Vector) -> Vector:
    """The line along which the feet pass each other, up to its sign."""
    across = unit(flatten((1.0, 0.0, 0.0), up))
    deep = cross(across, up)
    xx = xz = zz = 0.0
    for frame in range(first, last + 1):
        apart = span(frames, frame, ANKLE_R, ANKLE_L)
        x, z = dot(apart, across), dot(apart, deep)
        xx, xz, zz = xx + x * x, xz + x * z, zz + z * z
    angle = 0.5 * math.atan2(2.0 * xz, xx - zz)
    return add(scale(across, math.cos(angle)), scale(deep, math.sin(angle)))


@inline
def _forward_vote(frames: Floats, first: int, last: int, up: Vector, axis: Vector) -> float:
    """Positive if `axis` points ahead: knees bend forward, and the trailing heel is the lifted one."""
    vote = 0.0
    for frame in range(first, last + 1):
        left = add(span(frames, frame, HIP_L, KNEE_L), span(frames, frame, ANKLE_L, KNEE_L))
        right = add(span(frames, frame, HIP_R, KNEE_R), span(frames, frame, ANKLE_R, KNEE_R))
        apart = span(frames, frame, ANKLE_R, ANKLE_L)
        vote += dot(add(left, right), axis) - 4.0 * dot(apart, axis) * dot(apart, up)
    return vote


@kernel
def heading(forward: Vector, up: Vector, floor: Floats) -> float:
    """Degrees on the floor: 0 toward +x, 90 toward the sensor. The floor plane is used if it is known."""
    normal = (float(floor[0]), float(floor[1]), float(floor[2]))
    if abs(norm(normal) - 1.0) < 0.05 and dot(normal, up) > 0.9:
        up = unit(normal)
    across = unit(flatten((1.0, 0.0, 0.0), up))
    return math.degrees(math.atan2(-dot(forward, cross(across, up)), dot(forward, across)))
