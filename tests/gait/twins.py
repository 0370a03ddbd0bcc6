"""A slow, obvious NumPy version of each kernel. Poses here are arrays of (pose, joint, axis)."""

import numpy as np

from gaitid_core.cycles import FEATURE_NAMES
from gaitid_core.gait import anatomy as a
from gaitid_core.gait.layout import FEATURES, TORSO

PHASE = 2 * np.pi * np.arange(32) / 32
ARM_JOINTS = (a.ELBOW_L, a.ELBOW_R, a.WRIST_L, a.WRIST_R)


def unit(vector):
    return vector / np.linalg.norm(vector)


def level(vector, up):
    return vector - up * (vector @ up)


def gap(poses, start, end):
    return np.linalg.norm(poses[:, end] - poses[:, start], axis=1)


def limb(poses, top):
    return gap(poses, top, top + 1) + gap(poses, top + 1, top + 2)


def lead(poses):
    return poses[:, a.ANKLE_L, a.FORWARD] - poses[:, a.ANKLE_R, a.FORWARD]


def complete(body, previous, seconds_lost):
    """`body` has NaN for lost joints. None if it cannot be filled in."""
    filled, lost = body.copy(), np.isnan(body[:, 0])
    for joint in np.flatnonzero(lost):
        parent, twin = a.PARENT[joint], a.TWIN[joint]
        if joint != a.PELVIS and seconds_lost[joint] <= 0.3:
            filled[joint] = filled[parent] + previous[joint] - previous[parent]
        elif a.IS_OPTIONAL[joint]:
            filled[joint] = filled[parent]
        elif joint in ARM_JOINTS and not (lost[twin] or lost[a.PARENT[twin]]):
            filled[joint] = filled[parent] + body[twin] - body[a.PARENT[twin]]
        else:
            return None
    return filled


def smooth(times, values):
    weights = np.clip(1 - ((times[:, None] - times) / 0.13) ** 2, 0, None)
    return weights @ values / weights.sum(axis=1)


def next_peak(times, apart, opening, closing):
    """Tries every frame as the one that confirms the highest point before it."""
    trough = 0
    for index in range(1, len(times)):
        peak = trough + apart[trough:index].argmax()
        needed = 0.004 if opening and trough == 0 else 0.07
        if apart[peak] - apart[trough] >= needed and apart[peak] >= 0.2:
            fall, since = apart[peak] - apart[peak : index + 1], times[peak : index + 1] - times[peak]
            passed = fall[-1] >= 0.07 or ((fall >= 0.12) & (since >= 0.14)).any()
            last = closing and index == len(times) - 1
            if (passed and since[-1] >= 0.27) or (last and fall[-1] >= 0.004):
                return peak
        elif apart[index] < apart[trough]:
            trough = index
    return -1


def body_axis(frames):
    return unit(
        (frames[:, [a.SHOULDER_L, a.SHOULDER_R]] - frames[:, [a.ANKLE_L, a.ANKLE_R]]).sum(axis=(0, 1))
    )


def is_human(body):
    legs = limb(body[None], a.HIP_L)[0], limb(body[None], a.HIP_R)[0]
    return 0.3 < np.linalg.norm(body[a.HEAD] - body[a.PELVIS]) < 1.3 and min(legs) > 0.3 and max(legs) < 1.6


def _pelvis_direction(times, frames, up):
    velocity = level(frames[-1, a.PELVIS] - frames[0, a.PELVIS], up) / (times[-1] - times[0])
    in_depth = abs(velocity @ unit(level(frames[-1, a.PELVIS], up)))
    return unit(velocity) * (np.linalg.norm(velocity) > 0.55 or in_depth > 0.28)


def _feet_direction(frames, up):
    feet = frames[:, a.ANKLE_L] - frames[:, a.ANKLE_R]
    axis = np.linalg.svd(feet - np.outer(feet @ up, up))[2][0]
    bends = [2 * frames[:, knee] - frames[:, knee - 1] - frames[:, knee + 1] for knee in (a.KNEE_L, a.KNEE_R)]
    vote = np.sum(bends @ axis) - 4 * (feet @ axis) @ (feet @ up)
    return axis * np.sign(vote) * (np.ptp(feet @ axis) >= 0.45)


def direction(times, frames, up):
    if (forward := _pelvis_direction(times, frames, up)).any():
        return forward * (np.ptp((frames[:, a.ANKLE_L] - frames[:, a.ANKLE_R]) @ forward) >= 0.1)
    forward = _feet_direction(frames, up)
    breadth = (frames[:, [a.SHOULDER_R, a.HIP_R]] - frames[:, [a.SHOULDER_L, a.HIP_L]]).sum(axis=1)
    bones = [gap(frames, top, top + 1) for top in (a.HIP_L, a.KNEE_L, a.HIP_R, a.KNEE_R)]
    return forward * (
        np.ptp(gap(frames, a.ANKLE_L, a.ANKLE_R)) >= 0.1
        and np.abs(breadth @ forward).sum() <= 0.99 * np.linalg.norm(breadth, axis=1).sum()
        and np.mean([bone.std() / bone.mean() for bone in bones]) <= 0.2
    )


def turns_back(times, frames, steps, up):
    """`steps` are two slices."""
    for one, other in (
        [_pelvis_direction(times[step], frames[step], up) for step in steps],
        [_feet_direction(frames[step], up) for step in steps],
    ):
        if one.any() and other.any():
            return one @ other < 0.5
    return False


def heading(forward, up):
    across = unit(level(np.array([1.0, 0, 0]), up))
    return np.degrees(np.arctan2(forward @ np.cross(up, across), forward @ across))


def resample(times, frames, moments, forward, up):
    axes = np.array([forward, up, np.cross(forward, up)])
    own = (frames - frames[:, :1]) @ axes.T
    width = (own[:, a.TWIN] - own)[:, [a.SHOULDER_L, a.HIP_L, a.KNEE_L], a.RIGHT] @ [1, 1, 2]
    mostly_right = width[np.clip(np.searchsorted(times, moments, "right") - 1, 0, len(times) - 2)].sum() >= 0
    swapped = width < (-0.3 if mostly_right else 0.3)
    own[swapped] = own[swapped][:, a.TWIN]
    return np.apply_along_axis(lambda signal: np.interp(moments, times, signal), 0, own)


def skips_a_step(poses):
    start, middle, end = lead(poses)[np.array([[0, 16], [8, 24], [16, 31]])]
    reversed_midway = (np.sign(start) == np.sign(end)) & (np.sign(middle) != np.sign(start))
    return (reversed_midway & (abs(middle) > 0.4 * np.maximum(abs(start), abs(end)))).any()


def align(poses):
    poses = np.roll(poses, 16 if lead(poses) @ np.cos(PHASE) < 0 else 0, axis=0)
    for pose, ahead, expected in zip(poses, lead(poses), np.cos(PHASE), strict=True):
        if abs(expected) > 0.5 and ahead * np.sign(expected) < -0.15:
            legs = np.array([a.KNEE_L, a.ANKLE_L, a.FOOT_L, a.KNEE_R, a.ANKLE_R, a.FOOT_R])
            pose[legs, :2] = pose[a.TWIN[legs], :2]
    return poses


def is_stride(poses):
    amplitude = np.fft.rfft(lead(poses))[1].real / 16
    return amplitude >= 0.13 and amplitude**2 / 2 >= 0.6 * lead(poses).var()


def stands_on_legs(poses):
    legs = np.array([limb(poses, a.HIP_L), limb(poses, a.HIP_R)])
    reach = poses[:, [a.HIP_L, a.HIP_R], a.UP] - poses[:, [a.ANKLE_L, a.ANKLE_R], a.UP]
    return legs.std() <= 0.2 * legs.mean() and reach.mean() >= 0.75 * legs.mean()


STATISTICS = {
    "mean": np.mean,
    "spread": np.std,
    "least": np.min,
    "most": np.max,
    "cos 1": lambda signal: np.fft.rfft(signal)[1].real / 16,
    "sin 1": lambda signal: -np.fft.rfft(signal)[1].imag / 16,
    "cos 2": lambda signal: np.fft.rfft(signal)[2].real / 16,
    "sin 2": lambda signal: -np.fft.rfft(signal)[2].imag / 16,
}


def features(poses, seconds):
    """Each one from its description in the layout."""

    def value(statistic, joints, axis):
        if not joints:
            return np.log(seconds)
        if axis is None:
            return STATISTICS[statistic](gap(poses, *joints))
        (joint,) = joints
        origin = poses[:, a.PARENT[joint]] if a.IS_OPTIONAL[joint] else poses[:, TORSO].mean(axis=1)
        return STATISTICS[statistic]((poses[:, joint] - origin)[:, axis])

    return np.array([value(*feature) for feature in FEATURES])


def paper_features(poses, seconds):
    """Each one from its name."""

    def swing(upper):
        bone = poses[:, upper + 1] - poses[:, upper]
        return np.degrees(np.arctan2(bone[:, a.FORWARD], np.maximum(-bone[:, a.UP], 0.01)))

    signals, places = {}, {"head": a.HEAD, "spine": a.SPINE}
    for name, joint in {
        "feet": a.ANKLE_L,
        "knees": a.KNEE_L,
        "hands": a.WRIST_L,
        "elbows": a.ELBOW_L,
    }.items():
        signals[f"distance between {name}"] = gap(poses, joint, a.TWIN[joint])
    for side, hip, shoulder in (("left", a.HIP_L, a.SHOULDER_L), ("right", a.HIP_R, a.SHOULDER_R)):
        signals |= {f"{side} hip angle": swing(hip), f"{side} knee angle": swing(hip) - swing(hip + 1)}
        places |= {f"{side} hip": hip, f"{side} knee": hip + 1, f"{side} ankle": hip + 2}
        places |= {f"{side} shoulder": shoulder, f"{side} hand": shoulder + 2}
    for name, joint in places.items():
        signals |= {f"{name} forward": poses[:, joint, a.FORWARD], f"{name} up": poses[:, joint, a.UP]}
    upper = np.mean(gap(poses, a.PELVIS, a.SPINE) + gap(poses, a.SPINE, a.HEAD))
    lower = np.mean([limb(poses, a.HIP_L), limb(poses, a.HIP_R)])
    stride = np.abs(lead(poses)[[0, 16]]).sum()
    named = {
        "height": upper + lower,
        "arm": np.mean([limb(poses, a.SHOULDER_L), limb(poses, a.SHOULDER_R)]),
        "upper body": upper,
        "lower body": lower,
        "upper/lower ratio": upper / lower,
        "chest width": gap(poses, a.SHOULDER_L, a.SHOULDER_R).mean(),
        "hip width": gap(poses, a.HIP_L, a.HIP_R).mean(),
        "stride length": stride,
        "stride time": seconds,
        "speed": stride / seconds,
        **{f"mean {name}": signal.mean() for name, signal in signals.items()},
        **{f"spread of {name}": signal.std() for name, signal in signals.items()},
    }
    return np.array([named[name] for name in FEATURE_NAMES])


def _bearing(times, frames, start, end):
    span = slice(max(np.searchsorted(times, start, "right") - 1, 0), np.searchsorted(times, end) + 1)
    up = body_axis(frames[span])
    return direction(times[span], frames[span], up), up


def cycle_window(times, frames, peaks):
    """The heading and features of a good cycle."""
    forward, up = _bearing(times, frames, peaks[0], peaks[2])
    poses = align(resample(times, frames, np.interp(np.arange(32), (0, 16, 32), peaks), forward, up))
    seconds = peaks[2] - peaks[0]
    return heading(forward, up), np.concatenate([features(poses, seconds), paper_features(poses, seconds)])


def glimpse_window(times, frames, start, end):
    """The heading and features of a good glimpse, of which only the means count."""
    forward, up = _bearing(times, frames, end - 1, end)
    poses = resample(times, frames, np.linspace(start, end, 16, endpoint=False), forward, up)
    return heading(forward, up), features(poses, end - start)
