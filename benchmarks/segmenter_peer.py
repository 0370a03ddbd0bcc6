"""The segmenter's work in NumPy and SciPy, vectorised over all of a recording's frames and windows at once.

It has the easier job: it does not stream, sort rows, hold lost joints, split passes or predict edge cycles.
"""

import numpy as np
from scipy.signal import find_peaks

from gaitid_core.gait import anatomy as a
from gaitid_core.gait import poses as limits
from gaitid_core.gait import steps, travel, windows
from gaitid_core.gait.features import WAVES
from gaitid_core.gait.layout import BONE_COUNT, PLACED, SPANS, TORSO
from gaitid_core.gait.paper_features import PAIRS
from gaitid_core.gait.paper_features import PLACED as PAPER_PLACED
from gaitid_core.gait.segmenter import HOP_SECONDS
from gaitid_core.skeletons import Skeletons

HIPS, KNEES, ANKLES = ([left, a.TWIN[left]] for left in (a.HIP_L, a.KNEE_L, a.ANKLE_L))
SHOULDERS, LEGS = [a.SHOULDER_L, a.SHOULDER_R], [*range(a.KNEE_L, a.HIP_R), *range(a.KNEE_R, a.JOINTS)]
ACROSS, COSINE = np.array([1, 0, 0], np.float32), limits.COSINE.astype(np.float32)
_BONES = np.array([(top + n, top + n + 1) for top in (*SHOULDERS, *HIPS) for n in (0, 1)])
_PAPER_SPANS = np.array([*_BONES, (a.PELVIS, a.SPINE), (a.SPINE, a.HEAD), SHOULDERS, HIPS, *PAIRS])


def _differences(pairs: np.ndarray) -> np.ndarray:
    """A matrix that turns joints into the vectors between them, which BLAS does faster than indexing."""
    one = np.eye(a.JOINTS, dtype=np.float32)
    return one[pairs[:, 1]] - one[pairs[:, 0]]


TO_SPANS, TO_PAPER_SPANS, TO_LEG_BONES = map(_differences, (SPANS, _PAPER_SPANS, _BONES[4:]))
TO_PLACES = _differences(np.stack([a.PARENT[PLACED], PLACED], axis=1))
TO_PLACES[~a.IS_OPTIONAL[PLACED]] = (np.eye(a.JOINTS) - np.isin(np.arange(a.JOINTS), TORSO) / len(TORSO))[
    PLACED[~a.IS_OPTIONAL[PLACED]]
]


def _dot(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.einsum("...k,...k->...", one, other)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(_dot(vectors, vectors)), 1e-9)[..., None]


def _level(vectors: np.ndarray, up: np.ndarray) -> np.ndarray:
    return vectors - up * _dot(vectors, up)[..., None]


def _lengths(matrix: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """Poses are arrays of (joint, axis, window, pose)."""
    spans = (matrix @ poses.reshape(a.JOINTS, -1)).reshape(len(matrix), *poses.shape[1:])
    return np.sqrt(np.einsum("sk...,sk...->s...", spans, spans))


class Frames:
    """The usable frames, and the signals that every window reads."""

    def __init__(self, skeletons: Skeletons) -> None:
        raw = skeletons.rows["joints"][:, : a.JOINTS]
        present = (skeletons.rows["states"][:, : a.JOINTS] != 0) & raw.any(axis=2)
        joints = raw * np.float32(0.001)
        joints = np.where(present[..., None], joints, joints[:, a.PARENT])
        bones, trunk = _lengths(TO_LEG_BONES, joints.transpose(1, 2, 0)), joints[:, a.HEAD] - joints[:, 0]
        legs, trunk = bones[::2] + bones[1::2], np.sqrt(_dot(trunk, trunk))
        human = ((legs > 0.3) & (legs < 1.6)).all(axis=0) & (trunk > 0.3) & (trunk < 1.3)
        usable = human & (present | a.IS_OPTIONAL).all(axis=1)
        self.joints, self.bones = joints[usable], bones[:, usable]
        self.origin = skeletons.times[usable.argmax()]
        self.times = (skeletons.times[usable] - self.origin).round(4)
        hips, knees, ankles, shoulders = (self.joints[:, pair] for pair in (HIPS, KNEES, ANKLES, SHOULDERS))
        self.feet, self.bend = ankles[:, 0] - ankles[:, 1], (2 * knees - hips - ankles).sum(axis=1)
        self.apart, self.trunk = np.sqrt(_dot(self.feet, self.feet)), (shoulders - ankles).sum(axis=1)
        self.breadth = np.diff(shoulders + hips, axis=1)[:, 0]
        self.sides = self.breadth + limits.KNEE_SAY * np.diff(knees, axis=1)[:, 0]

    def peaks(self) -> np.ndarray:
        times = self.times
        near = np.arange(len(times))[:, None] + np.arange(-4, 5)  # enough for 30 frames a second
        lags = (times.take(near, mode="clip") - times[:, None]) / steps.SMOOTHING_SECONDS
        weights = np.maximum(1 - lags * lags, 0) * ((near >= 0) & (near < len(times)))
        apart = _dot(weights, self.apart.take(near, mode="clip")) / weights.sum(axis=1)
        closest = max(steps.MIN_STEP_SECONDS / np.median(np.diff(times)), 1)
        at, _ = find_peaks(apart, steps.MIN_SEPARATION, distance=closest, prominence=steps.MIN_RISE)
        before, after = times[at] - times[at - 1], times[at + 1] - times[at]
        rise, fall = (apart[at] - apart[at - 1]) / before, (apart[at] - apart[at + 1]) / after
        return times[at] + np.clip((rise * after - fall * before) / (2 * (rise + fall)), -0.05, 0.05)


class Spans:
    """The frames of many windows, padded to one length by repeating each one's last."""

    def __init__(self, frames: Frames, starts: np.ndarray, ends: np.ndarray) -> None:
        self.frames, times = frames, frames.times
        self.first = np.maximum(np.searchsorted(times, starts, "right") - 1, 0)
        self.last = np.minimum(np.searchsorted(times, ends), len(times) - 1)
        index = self.first[:, None] + np.arange((self.last - self.first).max(initial=1) + 1)
        self.real, self.index = (
            (index <= self.last[:, None]).astype("f4"),
            np.minimum(index, self.last[:, None]),
        )

    def total(self, vectors: np.ndarray) -> np.ndarray:
        return (self.real[:, None] @ vectors[self.index])[:, 0]

    def along(self, vectors: np.ndarray, axes: np.ndarray) -> np.ndarray:
        return (vectors[self.index] @ axes[..., None])[..., 0]

    def unbroken(self) -> np.ndarray:
        return np.diff(self.frames.times[self.index]).max(axis=1) <= windows.MAX_GAP_SECONDS

    def directions(self, up: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By the pelvis and by the feet, each zero where it tells nothing."""
        frames, pelvis = self.frames, self.frames.joints[:, a.PELVIS]
        seconds = np.maximum(frames.times[self.last] - frames.times[self.first], 1e-3).astype("f4")
        velocity = _level(pelvis[self.last] - pelvis[self.first], up) / seconds[:, None]
        in_depth = np.abs(_dot(velocity, _unit(_level(pelvis[self.last], up))))
        travels = (_dot(velocity, velocity) > travel.CROSSING_SPEED**2) | (in_depth > travel.DEPTH_SPEED)
        across = _unit(_level(ACROSS, up))
        deep = np.cross(across, up)
        x, z, y = (self.along(frames.feet, axis) for axis in (across, deep, up))
        angle = np.arctan2(2 * _dot(x * z, self.real), _dot(x * x - z * z, self.real))[:, None] / 2
        axis, parted = across * np.cos(angle) + deep * np.sin(angle), x * np.cos(angle) + z * np.sin(angle)
        vote = _dot(self.total(frames.bend), axis) - 4 * _dot(parted * y, self.real)
        swings = np.ptp(parted, axis=1) >= travel.MIN_SWING_IN_PLACE
        return _unit(velocity) * travels[:, None], axis * (np.sign(vote) * swings)[:, None]

    def bearing(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Forward, up, and whether this is walking."""
        frames, up = self.frames, _unit(self.total(self.frames.trunk))
        by_pelvis, by_feet = self.directions(up)
        travels, count = by_pelvis.any(axis=1), self.real.sum(axis=1)
        bones = frames.bones[:, self.index]
        wobble = count * _dot(bones * bones, self.real) / _dot(bones, self.real) ** 2 - 1
        sideways = _dot(np.abs(self.along(frames.breadth, by_feet)), self.real)
        width = _dot(np.sqrt(_dot(frames.breadth, frames.breadth))[self.index], self.real)
        stepping = (np.ptp(frames.apart[self.index], axis=1) >= travel.MIN_PARTING) & by_feet.any(axis=1)
        stepping &= sideways <= travel.MAX_SIDEWAYS * width
        stepping &= np.sqrt(np.maximum(wobble, 0)).mean(axis=0) <= travel.MAX_FLAILING
        swings = np.ptp(self.along(frames.feet, by_pelvis), axis=1) >= travel.MIN_SWING
        walking = np.where(travels, swings, stepping) & (up[:, 1] >= travel.MIN_UPRIGHT)
        return np.where(travels[:, None], by_pelvis, by_feet), up, walking


def _poses(frames: Frames, moments: np.ndarray, forward: np.ndarray, up: np.ndarray) -> np.ndarray:
    times, right = frames.times, np.cross(forward, up)
    before = np.clip(np.searchsorted(times, moments, "right") - 1, 0, len(times) - 2)
    share = np.clip((moments - times[before]) / (times[before + 1] - times[before]), 0, 1).astype("f4")
    both = np.stack([before, before + 1])
    width = (frames.sides[both] @ right[..., None])[..., 0]
    swapped = width < -np.copysign(limits.CLEAR_WIDTH, width[0].sum(axis=1, keepdims=True))
    centred = frames.joints - frames.joints[:, :1]
    early, late = np.concatenate([centred, centred[:, a.TWIN]]).take(both + len(times) * swapped, axis=0)
    poses = (early + share[..., None, None] * (late - early)).reshape(len(up), moments.shape[1] * a.JOINTS, 3)
    turned = (poses @ np.stack([forward, up, right], axis=2)).reshape(*moments.shape, a.JOINTS, 3)
    return np.ascontiguousarray(turned.transpose(2, 3, 0, 1))


def _lead(poses: np.ndarray) -> np.ndarray:
    return poses[a.ANKLE_L, a.FORWARD] - poses[a.ANKLE_R, a.FORWARD]


def _signals(poses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Distances and coordinates, and whether the body stands on its legs."""
    places = (TO_PLACES @ poses.reshape(a.JOINTS, -1)).reshape(3 * len(PLACED), *poses.shape[2:])
    bones = _lengths(TO_LEG_BONES, poses)
    legs = bones[::2] + bones[1::2]
    length, reach = legs.mean(axis=(0, 2)), (poses[HIPS, a.UP] - poses[ANKLES, a.UP]).mean(axis=(0, 2))
    stands = (legs.std(axis=(0, 2)) <= limits.MAX_BONE_WOBBLE * length) & (
        reach >= limits.MIN_LEG_REACH * length
    )
    return np.concatenate([_lengths(TO_SPANS, poses), places]), stands


def _paper_features(poses: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    lengths = _lengths(TO_PAPER_SPANS, poses)
    means = lengths.mean(axis=2)
    arm, lower, upper = means[:4].sum(axis=0) / 2, means[4:8].sum(axis=0) / 2, means[8] + means[9]
    bones = poses[[*KNEES, *ANKLES], :2] - poses[[*HIPS, *KNEES], :2]
    swings = np.degrees(np.arctan(bones[:, a.FORWARD] / np.maximum(-bones[:, a.UP], 0.01)))
    swings[2:] = swings[:2] - swings[2:]
    places = poses[PAPER_PLACED, :2].reshape(2 * len(PAPER_PLACED), *poses.shape[2:])
    signals = np.concatenate([swings, lengths[12:], places])
    stride = np.abs(_lead(poses)[:, :: limits.STEP_POSES]).sum(axis=1)
    body = [upper + lower, arm, upper, lower, upper / lower, means[10], means[11]]
    return np.vstack([*body, signals.mean(axis=2), signals.std(axis=2), stride, seconds, stride / seconds])


def _headings(forward: np.ndarray, up: np.ndarray) -> np.ndarray:
    across = _unit(_level(ACROSS, up))
    return np.degrees(np.arctan2(_dot(forward, np.cross(up, across)), _dot(forward, across)))


def cycles(frames: Frames) -> np.ndarray:
    """A row for each: start, end, heading, then the features."""
    peaks = frames.peaks()
    start, middle, end = peaks[:-2], peaks[1:-1], peaks[2:]
    spans, lasting = Spans(frames, start, end), np.stack([middle - start, end - middle])
    forward, up, good = spans.bearing()
    longest = np.minimum(windows.MAX_STEP_SECONDS, windows.MAX_STEP_RATIO * lasting.min(axis=0))
    good &= spans.unbroken() & (lasting.max(axis=0) <= longest)
    halves = Spans(frames, np.r_[start, middle], np.r_[middle, end]).directions(np.r_[up, up])
    by_pelvis, by_feet = (half.reshape(2, len(up), 3) for half in halves)
    ways = np.where(by_pelvis.any(axis=2).all(axis=0)[:, None], by_pelvis, by_feet)
    good &= (_dot(*ways) >= travel.MIN_STRAIGHTNESS) | ~ways.any(axis=2).all(axis=0)
    shares = np.arange(limits.STEP_POSES) / limits.STEP_POSES
    moments = np.hstack(np.stack([start, middle])[..., None] + lasting[..., None] * shares)
    poses = _poses(frames, moments, forward, up)
    ends, midway = _lead(poses)[:, [[0, 16], [16, 31]]], _lead(poses)[:, None, [8, 24]]
    good &= ~((ends * midway < 0) & (np.abs(midway) > limits.HIDDEN_STEP * np.abs(ends))).all(1).any(1)
    late = _lead(poses) @ COSINE < 0
    poses[:, :, late] = np.roll(poses[:, :, late], limits.STEP_POSES, axis=3)
    crossed = (np.abs(COSINE) > limits.CLEAR_LEAD) & (_lead(poses) * np.sign(COSINE) < -0.15)
    poses[LEGS, :2] = np.where(crossed, poses[a.TWIN[LEGS], :2], poses[LEGS, :2])
    amplitude = _lead(poses) @ WAVES[0]
    good &= amplitude >= limits.MIN_STRIDE_AMPLITUDE
    good &= amplitude**2 / 2 >= limits.MIN_RHYTHM * _lead(poses).var(axis=1)
    (signals, stands), seconds = _signals(poses), end - start
    places, reaches = signals[len(SPANS) :], signals[BONE_COUNT : len(SPANS)]
    gait = [signals.mean(axis=2), places.std(axis=2), *(places @ WAVES.T).transpose(2, 0, 1)]
    gait += [reaches.min(axis=2), reaches.max(axis=2), np.log(seconds)]
    return np.vstack([start, end, _headings(forward, up), *gait, _paper_features(poses, seconds)]).T[
        good & stands
    ]


def glimpses(frames: Frames) -> np.ndarray:
    """In the same layout, with the body's features only."""
    times = frames.times
    edges = np.unique(np.r_[times[np.searchsorted(times, np.arange(0, times[-1], HOP_SECONDS))], times[-1]])
    start, end = edges[:-1], edges[1:]
    forward, up, good = Spans(frames, end - windows.BEARING_SECONDS, end).bearing()
    good &= (end - start >= windows.MIN_GLIMPSE_SECONDS) & Spans(frames, start, end).unbroken()
    start, end, forward, up = start[good], end[good], forward[good], up[good]
    moments = np.linspace(start, end, limits.STEP_POSES, endpoint=False, axis=1)
    signals, stands = _signals(_poses(frames, moments, forward, up))
    return np.vstack([start, end, _headings(forward, up), signals.mean(axis=2)]).T[stands]


def segment(skeletons: Skeletons) -> tuple[np.ndarray, np.ndarray]:
    """Cycles and glimpses, timed from the first usable frame."""
    frames = Frames(skeletons)
    return cycles(frames), glimpses(frames)
