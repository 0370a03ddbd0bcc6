"""Walks that are unlike those that were enrolled."""

import numpy as np
import pytest

from gaitid_core.joints import Joint
from gaitid_core.measuring import measure
from gaitid_core.scene import identify
from gaitid_core.walks import Enrollment
from tests.bayes.cast import (
    ACROSS,
    AWAY,
    LATER,
    STAFF,
    STRANGERS,
    V1,
    V2,
    enrollments,
    gallery_of,
    recorded,
    refitted,
    resized,
    site_of,
    walked,
    without_extremities,
)


def tally(gallery, recording, people=STAFF):
    """How many have themselves as first candidate, and how many are given another's name."""
    first = misnamed = 0
    for person in people:
        (track,) = identify(recording(person), gallery)
        assert len(track.candidates) == len(gallery)
        first += track.candidates[0].person_id == str(person)
        misnamed += track.person_id not in (None, str(person))
    return first, misnamed


@pytest.mark.parametrize(
    "options",
    [{"seconds": 0.8}, {"limp": 0.8}, {"heading": AWAY}, {"heading": ACROSS}],
    ids=["less than a cycle", "limping", "walking away", "a view that nobody enrolled"],
)
def test_they_still_get_candidates_and_no_wrong_name(options):
    first, misnamed = tally(site_of(), lambda person: recorded(person, **options))
    assert first >= 6
    assert not misnamed


@pytest.mark.parametrize(("lean_gallery", "lean_probe"), [(False, True), (True, False), (True, True)])
def test_skeletons_without_hands_and_feet(lean_gallery, lean_probe):
    def recording(person, seed=LATER, lean=lean_probe):
        return without_extremities(recorded(person, seed)) if lean else recorded(person, seed)

    walks = [
        Enrollment(f"{person}.{seed}", str(person), measure(recording(person, seed, lean_gallery)))
        for person in STAFF
        for seed in range(2)
    ]
    gallery = refitted(walks)
    first, misnamed = tally(gallery, recording)
    assert first >= 9
    assert not misnamed
    assert tally(gallery, recording, STRANGERS)[1] <= 1


@pytest.mark.parametrize(("enrolled_on", "seen_on"), [(V1, V2), (V2, V1)])
def test_people_are_compared_across_sensor_models_as_deviations_from_each_ones_average(enrolled_on, seen_on):
    # The sensors' thighs differ by more than any two people's: uncorrected, one person would always lead.
    gallery = site_of(STAFF, (ACROSS, ACROSS), sensor_model=enrolled_on)

    def recording(person):
        return recorded(person, heading=ACROSS, sensor_model=seen_on)

    first, misnamed = tally(gallery, recording)
    assert first >= 5
    assert not misnamed
    assert tally(gallery, recording, STRANGERS)[1] <= 1


def test_in_a_mixed_gallery_sharing_a_sensor_model_is_no_likeness():
    walks = enrollments(STAFF, (ACROSS, ACROSS)) + enrollments([10], (ACROSS, ACROSS), sensor_model=V1)
    gallery = refitted(walks)
    verdicts = [gallery.judge(walked(person, heading=ACROSS, sensor_model=V1)) for person in STRANGERS]
    assert sum(verdict.person_id is not None for verdict in verdicts) <= 1


@pytest.mark.parametrize("factor", [0.7, 1.25], ids=["child", "giant"])
def test_a_child_or_a_giant_is_not_the_nearest_adult(factor):
    """Not even an adult who is unusual the same way, and whose very gait they have."""
    sizes = [
        np.nanmean(np.ptp(recorded(person).metres()[:, [Joint.Head, Joint.AnkleLeft], 1], axis=1))
        for person in STAFF
    ]
    nearest = int(np.argmin(sizes) if factor < 1 else np.argmax(sizes))
    assert identify(recorded(nearest), site_of())[0].person_id == str(nearest)
    for gallery in (site_of(), gallery_of(), gallery_of(range(nearest, nearest + 1))):
        for person in STAFF:
            history = identify(resized(recorded(person), factor), gallery, history=True)
            assert history[-1].candidates
            assert not any(track.person_id for track in history)
