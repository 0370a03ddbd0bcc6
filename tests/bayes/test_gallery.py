"""A gallery that is changed one person at a time, against one that is built afresh."""

from dataclasses import replace

import pytest

from gaitid_core import gallery as galleries
from gaitid_core.gallery import SELF_CENTRED_PEOPLE, Gallery
from gaitid_core.model import Model
from gaitid_core.results import Method
from tests.bayes.cast import ACROSS, STAFF, STRANGERS, enrollments, gallery_of, site_of, walked

MANY = range(SELF_CENTRED_PEOPLE + 4)


def rankings(gallery):
    methods = Method.BAYESIAN, Method.TWO_CONTEXT
    return [gallery.rank(walked(person), method) for person in (0, 1, 100) for method in methods]


@pytest.mark.parametrize(
    ("people", "max_recent"),
    [(range(3), 128), (range(SELF_CENTRED_PEOPLE), 128), (MANY, 128), (MANY, 2)],
    ids=["small", "outgrowing its own centre", "two tiers", "tiers merging"],
)
def test_with_person_equals_a_fresh_gallery(monkeypatch, people, max_recent):
    monkeypatch.setattr(galleries, "MAX_RECENT_PEOPLE", max_recent)
    gallery, enrolled = gallery_of(people), {person: enrollments([person]) for person in people}
    original = rankings(gallery)
    changes = [
        (100, enrollments([100])),
        (101, enrollments([101])),
        (0, enrollments([0], headings=[ACROSS])),
        (1, []),
        (1, enrollments([1])[::-1]),
        (100, []),
        (999, []),
    ]
    for revision, (person, walks) in enumerate(changes, 1):
        gallery, enrolled[person] = gallery.with_person(str(person), walks, revision=revision), walks
        fresh = Gallery(Model.shipped(), [one for own in enrolled.values() for one in own])
        assert rankings(gallery) == rankings(fresh)
        assert (len(gallery), str(person) in gallery, gallery.revision) == (len(fresh), bool(walks), revision)
    assert rankings(gallery_of(people)) == original  # passes that are under way still hold this snapshot


def test_the_order_of_loading_changes_nothing():
    assert rankings(Gallery(Model.shipped(), enrollments(STAFF)[::-1])) == rankings(gallery_of())


def test_one_walker_enrolled_under_two_names_gets_neither():
    twin = [replace(one, person_id="twin") for one in enrollments([0])]
    verdict = gallery_of().with_person("twin", twin, revision=1).judge(walked(0))
    assert {one.person_id for one in verdict.candidates[:2]} == {"0", "twin"}
    assert (verdict.decision, verdict.confidence) == ("insufficient", pytest.approx(0.5, abs=0.05))


@pytest.mark.parametrize("size", [1, 3])
def test_on_the_first_day_a_few_people_are_told_from_strangers(size):
    right, strangers = 0, 0
    for first in range(3):
        gallery = site_of(range(first, first + size))
        right += gallery.judge(walked(first)).person_id == str(first)
        strangers += sum(gallery.judge(walked(person)).person_id is not None for person in STRANGERS)
    assert right >= 2
    assert strangers <= 2
