"""Walks, the ways in which a tracker spoils them, and things that are not walks."""

import numpy as np
from scipy.spatial.transform import Rotation

from gaitid_core.gait import anatomy as a
from gaitid_core.joints import OPPOSITE
from gaitid_core.measuring import segment
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.simulator import Walker, walk


def simulated(person=0, **options):
    return walk(Walker.from_seed(person), **{"seconds": 4, **options})


def one_cycle(truth):
    times = truth.skeletons.times
    return truth.skeletons[(times >= truth.step_times[1]) & (times <= truth.step_times[3])]


def measured(skeletons):
    (found,) = segment(skeletons).values()
    return found


def with_rows(skeletons, rows):
    return Skeletons(rows, skeletons.track_ids, skeletons.sensor_model)


def with_metres(skeletons, metres):
    return Skeletons.from_metres(skeletons.times, metres, skeletons.sensor_model)


def assert_only_true_cycles(found, truth, tolerance=0.07):
    """Each cycle runs from a true step to the next but one."""
    for start, end in found.cycles.rows[["start", "end"]].tolist():
        steps = np.concatenate([[truth.skeletons.times[0]], truth.step_times, [truth.skeletons.times[-1]]])
        assert (np.abs(steps[:-2] - start) <= tolerance) @ (np.abs(steps[2:] - end) <= tolerance), (
            start,
            end,
        )


def repeated(skeletons, random):
    return skeletons[np.repeat(np.arange(len(skeletons)), random.integers(1, 4, len(skeletons)))]


def out_of_order(skeletons, random):
    return skeletons[np.argsort(skeletons.times + random.uniform(0, 0.1, len(skeletons)))]


def dropped_frames(skeletons, random):
    return skeletons[random.random(len(skeletons)) > 0.15]


def lost_joints(skeletons, random):
    metres = skeletons.metres()
    chance = random.random(metres.shape[:2])
    metres[chance < 0.02], metres[chance > 0.98] = np.nan, 0
    return with_metres(skeletons, metres)


def empty_rows(skeletons, random):
    metres = skeletons.metres()
    metres[random.random(len(metres)) < 0.1] = 0
    return with_metres(skeletons, metres)


def swapped_sides(skeletons, random):
    metres = skeletons.metres()
    swapped = np.repeat(random.random(len(metres)) < 0.3, 4)[: len(metres)]
    metres[swapped] = metres[swapped][:, OPPOSITE]
    return with_metres(skeletons, metres)


def leaps(skeletons, random):
    metres = skeletons.metres()
    metres[5 + random.choice(len(metres) - 5, 3)] += (1.5, 0, 1)
    return with_metres(skeletons, metres)


DIRT = (repeated, out_of_order, dropped_frames, lost_joints, empty_rows, swapped_sides, leaps)


def standing(seed, stance=0.0, noise=1.0):
    """With the feet `stance` metres further apart than usual."""
    still = simulated(seed, heading=90, seconds=8, seed=seed, pauses=[(0, 8)], noise=noise).skeletons
    metres = still.metres()
    for legs, outward in (([a.ANKLE_L, a.FOOT_L], -0.5), ([a.ANKLE_R, a.FOOT_R], 0.5)):
        metres[:, legs, 0] += outward * stance
    return with_metres(still, metres)


def standing_noisily(seed):
    return standing(seed, noise=4)


def standing_with_swaps(seed):
    return swapped_sides(standing(seed, stance=0.2), np.random.default_rng(seed))


def turning_on_the_spot(seed):
    still = standing(seed, stance=0.05 * (seed % 5))
    metres = still.metres()
    turns = Rotation.from_rotvec(np.outer(still.times * (1 + seed % 4), (0, 1, 0))).as_matrix()
    return with_metres(still, (metres - metres[:, :1]) @ turns + metres[:, :1])


def wheeled_past(seed):
    still = standing(seed)
    return with_metres(still, still.metres() + still.times[:, None, None] * (0.8, 0, 0))


def furniture(seed):
    """The tracker drapes a skeleton over a chair, and its limbs flail."""
    still, random = standing(seed), np.random.default_rng(seed)
    metres = still.metres()
    flailing = random.normal(0, 0.12, (len(metres), *metres.shape[1:]))[
        np.arange(len(metres)) // (1 + seed % 8)
    ]
    flailing[:, :4] *= 0.1
    return with_metres(still, metres[:, :1] + 0.7 * (metres - metres[:, :1]) + flailing)


def seated_swinging_feet(seed):
    still = standing(seed)
    metres = still.metres()
    for hip, phase in ((a.HIP_L, 0), (a.HIP_R, np.pi)):
        angle = 0.6 * np.sin(5 * still.times + phase)
        metres[:, hip + 1] = metres[:, hip] + (0, 0, -0.42)
        shank = -0.42 * np.stack([0 * angle, np.cos(angle), np.sin(angle)], axis=1)
        metres[:, hip + 2] = metres[:, hip + 3] = metres[:, hip + 1] + shank
    return with_metres(still, metres)


def jumping_jacks(seed):
    still = standing(seed)
    metres, spread = still.metres(), 0.15 * (1 - np.cos(7 * still.times))
    metres[:, a.ANKLE_L, 0] -= spread
    metres[:, a.ANKLE_R, 0] += spread
    return with_metres(still, metres)


NOT_WALKING = (
    standing,
    standing_noisily,
    standing_with_swaps,
    turning_on_the_spot,
    wheeled_past,
    furniture,
    seated_swinging_feet,
    jumping_jacks,
)
