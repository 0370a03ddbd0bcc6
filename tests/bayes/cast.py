"""Simulated people, their walks and galleries of them. People are numbers, and their ids are the digits."""

from functools import cache

import numpy as np

from gaitid_core.gallery import Gallery
from gaitid_core.joints import OPTIONAL_JOINTS, SensorModel
from gaitid_core.measuring import measure
from gaitid_core.model import Model, fit_model
from gaitid_core.skeletons import Skeletons
from gaitid_core.walks import Enrollment
from tests.gait.scenes import simulated, with_metres

V1, V2 = SensorModel.KINECT_V1, SensorModel.KINECT_V2
TOWARD, AWAY, ACROSS = 90, -90, 0
STAFF, STRANGERS = range(10), range(100, 120)
LATER = 50  # the seed of a walk that was never enrolled


@cache
def recorded(person, seed=LATER, **options):
    return simulated(person, seed=seed, **{"seconds": 3, **options}).skeletons


@cache
def walked(person, seed=LATER, **options):
    return measure(recorded(person, seed, **options))


def enrollments(people, headings=(TOWARD, TOWARD), **options):
    return [
        Enrollment(f"{person}.{seed}", str(person), walked(person, seed, heading=turn, seconds=4, **options))
        for person in people
        for seed, turn in enumerate(headings)
    ]


@cache
def gallery_of(people=STAFF, headings=(TOWARD, TOWARD), **options):
    """As it is between an enrollment and the refit that follows."""
    return Gallery(Model.shipped(), enrollments(people, headings, **options))


@cache
def site_of(people=STAFF, headings=(TOWARD, TOWARD), **options):
    return refitted(enrollments(people, headings, **options))


def refitted(walks):
    return Gallery(fit_model(walks), walks)


def without_extremities(skeletons):
    metres = skeletons.metres()
    metres[:, list(OPTIONAL_JOINTS)] = np.nan
    return with_metres(skeletons, metres)


def resized(skeletons, factor):
    metres = skeletons.metres()
    centre = np.nanmean(metres, axis=(0, 1))
    return with_metres(skeletons, centre + factor * (metres - centre))


def spliced(first, second):
    """One track that turns from one body into the other, with no jump in time or place."""
    before, after = first.metres(), second.metres()
    times = second.times - second.times[0] + 2 * first.times[-1] - first.times[-2]
    metres = np.concatenate([before, after - after[0, 0] + before[-1, 0]])
    return Skeletons.from_metres(np.append(first.times, times), metres, first.sensor_model)


def together(*recordings):
    joined = Skeletons.concatenate(recordings)
    return joined[np.argsort(joined.times, kind="stable")]
