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
    distance,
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
MIN_PARTING = 0.1  # metres by which the distance between the feet must vary
MAX_SIDEWAYS = 0.99  # cosine between the feet's line and that of the shoulders and hips
MAX_FLAILING = 0.2  # a leg bone's spread over its length
MIN_STRAIGHTNESS = 0.5  # cosine of the largest turn between a cycle's two steps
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
    forward = _pelvis_direction(times, frames, first, last, up)
    if norm(forward) > 0.0:  # the sensor is fixed, so the planted foot is still
        return forward if _swing(frames, first, last, forward) >= MIN_SWING else NOWHERE
    forward = _feet_direction(frames, first, last, up)
    return forward if norm(forward) > 0.0 and _is_stepping(frames, first, last, forward) else NOWHERE


@kernel
def turns_back(times: Doubles, frames: Floats, steps: tuple[int, int, int, int], up: Vector) -> bool:
    """Whether two steps, each a first and a last frame, head different ways.

    The pelvis decides only if it travels in both: in one alone, that may be a panning sensor's jerk.
    """
    one = _pelvis_direction(times, frames, steps[0], steps[1], up)
    other = _pelvis_direction(times, frames, steps[2], steps[3], up)
    if norm(one) * norm(other) == 0.0:
        one = _feet_direction(frames, steps[0], steps[1], up)
        other = _feet_direction(frames, steps[2], steps[3], up)
    return dot(one, other) < MIN_STRAIGHTNESS * norm(one) * norm(other)


@inline
def _pelvis_direction(times: Doubles, frames: Floats, first: int, last: int, up: Vector) -> Vector:
    moved = sub(at(frames, last, PELVIS), at(frames, first, PELVIS))
    velocity = scale(flatten(moved, up), 1.0 / (times[last] - times[first]))
    in_depth = abs(dot(velocity, unit(flatten(at(frames, last, PELVIS), up))))
    return unit(velocity) if norm(velocity) > CROSSING_SPEED or in_depth > DEPTH_SPEED else NOWHERE


@kernel
def _feet_direction(frames: Floats, first: int, last: int, up: Vector) -> Vector:
    axis = _swing_axis(frames, first, last, up)
    if _swing(frames, first, last, axis) < MIN_SWING_IN_PLACE:
        return NOWHERE
    return scale(axis, math.copysign(1.0, _forward_vote(frames, first, last, up, axis)))


@inline
def _is_stepping(frames: Floats, first: int, last: int, forward: Vector) -> bool:
    """Feet also seem to swing when sides swap, a body turns or jumps on the spot, or furniture flails."""
    least, most, along, width = math.inf, 0.0, 0.0, 0.0
    for frame in range(first, last + 1):
        apart, across = distance(frames, frame, ANKLE_L, ANKLE_R), breadth(frames, frame)
        least, most = min(least, apart), max(most, apart)
        along, width = along + abs(dot(across, forward)), width + norm(across)
    flailing = 0.0
    for top in (HIP_L, KNEE_L, HIP_R, KNEE_R):
        total = squares = 0.0
        for frame in range(first, last + 1):
            length = distance(frames, frame, top, top + 1)
            total, squares = total + length, squares + length * length
        flailing += math.sqrt(max((last + 1 - first) * squares / total**2 - 1.0, 0.0)) / 4.0
    return most - least >= MIN_PARTING and along <= MAX_SIDEWAYS * width and flailing <= MAX_FLAILING


@inline
def breadth(frames: Floats, frame: int) -> Vector:
    """From left to right, across shoulders and hips together."""
    return add(span(frames, frame, SHOULDER_L, SHOULDER_R), span(frames, frame, HIP_L, HIP_R))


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
