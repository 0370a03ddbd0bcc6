"""A track id is not a person: the tracker may move it to another body."""

import pytest

from gaitid_core.following import KEPT_WINDOWS
from gaitid_core.gallery import Gallery
from gaitid_core.model import Model
from gaitid_core.scene import Scene, identify
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.simulator import Mount
from tests.bayes.cast import AWAY, STAFF, STRANGERS, enrollments, recorded, site_of, spliced


def test_a_leap_to_a_body_elsewhere_starts_another_pass():
    jumped = Skeletons.concatenate([recorded(0), recorded(1, start=3, centre=(1.5, 3))])
    first, second = identify(jumped, site_of())
    assert (first.person_id, second.person_id) == ("0", "1")
    assert first.end < 3 <= second.start


@pytest.mark.parametrize("others", [STRANGERS, STAFF[::-1]], ids=["a stranger", "a colleague"])
@pytest.mark.parametrize("heading", [90, 60, 0, -90])
def test_a_name_does_not_follow_the_id_to_a_body_on_the_same_spot(others, heading):
    followed = parted = 0
    for person, other in zip(STAFF, others, strict=False):
        track = spliced(recorded(person), recorded(other, seconds=5, heading=heading))
        first, *later = identify(track, site_of())
        followed += any(one.person_id == str(person) and one.end > 4.5 for one in (first, *later))
        parted += bool(later) and first.person_id == str(person)
    assert followed <= 3
    assert parted >= 6


@pytest.mark.parametrize(
    "route",
    [{"seconds": 8}, {"seconds": 12, "radius": 2.0}, {"seconds": 8, "pauses": ((3, 5),)}],
    ids=["straight", "circling", "pausing"],
)
def test_one_persons_long_walk_is_seldom_cut(route):
    cut = [person for person in STAFF if len(identify(recorded(person, **route), site_of())) > 1]
    assert len(cut) <= 2


def test_a_cut_pass_keeps_nothing_of_the_other_body():
    first, second = identify(spliced(recorded(3), recorded(8, seconds=5)), site_of())
    assert (first.person_id, second.person_id) == ("3", "8")
    assert first.cycles[-1].end <= first.end <= 3.5 <= second.start


def test_someone_who_turns_back_mostly_keeps_their_pass_and_their_name():
    turns = [identify(spliced(recorded(one), recorded(one, 51, heading=AWAY)), site_of()) for one in STAFF]
    assert sum([track.person_id for track in turns[one]] == [str(one)] for one in STAFF) >= 7


def test_a_minute_of_walking_keeps_bounded_evidence_and_names_no_stranger():
    scene = Scene()
    updates = scene.update(recorded(100, seconds=60, mount=Mount(pans=True)), site_of())
    assert updates[-1].end - updates[-1].start > 55
    assert not any(track.person_id for track in updates)
    assert len(scene.walk("1")) <= 2 * KEPT_WINDOWS


def test_an_open_pass_keeps_its_model_but_not_someone_who_was_removed():
    walk, scene = recorded(0), Scene()
    assert scene.update(walk[:70], site_of())[-1].person_id == "0"
    refitted = Gallery(Model.shipped(), enrollments(STAFF[1:]), revision=1, model_version=1)
    last = [*scene.update(walk[70:], refitted), *scene.close(refitted)][-1]
    assert (last.final, last.model_version, last.person_id) == (True, 0, None)
    assert {one.person_id for one in last.candidates} == set(map(str, STAFF[1:]))
