"""What a scene says of the people who walk through it."""

from itertools import groupby, pairwise

import numpy as np
import pytest

from gaitid_core.deciding import EARLY_MARGIN, HOLD_MARGIN, RUNNER_UP_MARGIN
from gaitid_core.gait.marks import START
from gaitid_core.gallery import Gallery
from gaitid_core.model import Model
from gaitid_core.results import Candidate, Decision
from gaitid_core.scene import Scene, identify
from tests.bayes.cast import STAFF, STRANGERS, recorded, site_of, spliced, together

BAR = 3.0


class Scripted(Gallery):
    """Of one person, "0", whose score is a function of the walk so far."""

    def __init__(self, score):
        super().__init__(Model.shipped())
        self.score = score

    def __len__(self):
        return 1

    def rank(self, walk, method):
        return [Candidate("0", self.score(walk), BAR)]


def passes(people, **settings):
    return [track for person in people for track in identify(recorded(person), site_of(), **settings)]


def names(history):
    return [name for name, _ in groupby(track.person_id for track in history)]


def test_the_enrolled_are_named_and_strangers_are_not():
    staff, strangers = passes(STAFF), passes(STRANGERS)
    assert [track.candidates[0].person_id for track in staff] == list(map(str, STAFF))
    assert sum(track.decision == Decision.MATCH for track in staff) >= 8
    assert sum(track.decision == Decision.MATCH for track in strangers) <= 1
    assert sum(track.decision == Decision.UNKNOWN for track in strangers) >= 8


def test_someone_who_only_stands_there_is_neither_named_nor_called_unknown():
    (track,) = identify(recorded(0, pauses=((0, 3),)), site_of())
    assert (track.decision, track.candidates) == (Decision.INSUFFICIENT, ())


def test_an_answer_comes_early_and_stays():
    early = 0
    for person in STAFF:
        history = identify(recorded(person, seconds=6), site_of(), history=True)
        assert names(history) in ([None], [None, str(person)])
        early += any(track.person_id and track.end < 2.1 for track in history)
    assert early >= 7


def test_a_stricter_stranger_rate_names_fewer():
    named = [
        {track.person_id for track in passes(STAFF, stranger_rate=rate)} - {None}
        for rate in (0.1, 1e-3, 1e-9)
    ]
    assert named[0] >= named[1] > named[2]


@pytest.mark.parametrize(
    ("dip", "expected"), [(HOLD_MARGIN / 2, [None, "0"]), (2 * HOLD_MARGIN, [None, "0", None])]
)
def test_a_wavering_score_does_not_make_the_name_flicker(dip, expected):
    gallery = Scripted(lambda walk: BAR + EARLY_MARGIN + 0.1 if round(walk.seconds + 0.25) % 2 else BAR - dip)
    assert names(identify(recorded(0, seconds=6), gallery, history=True)) == expected


def test_a_score_just_over_the_bar_names_only_once_the_pass_has_ended():
    *before, last = identify(recorded(0), Scripted(lambda walk: BAR + EARLY_MARGIN / 2), history=True)
    assert (names(before), last.person_id) == ([None], "0")


@pytest.mark.parametrize("delay", [0, 1.5])
@pytest.mark.parametrize(
    ("lead", "expected"),
    [(2 * RUNNER_UP_MARGIN, ["0", None]), (0, [None, None]), (-2 * RUNNER_UP_MARGIN, [None, "0"])],
)
def test_of_two_in_view_only_the_clearly_likelier_keeps_a_name(delay, lead, expected):
    first, second = recorded(0, seconds=6, track_id="a"), recorded(1, start=delay + 0.1, track_id="b")
    gallery = Scripted(lambda walk: 20.0 + lead * (walk.marks[0, START] < 0.05))
    latest = {}
    for track in identify(together(first, second), gallery, history=True):
        latest[track.track_id] = track.person_id
        assert list(latest.values()).count("0") <= 1
    assert [latest["a"], latest["b"]] == expected


def test_a_double_cannot_share_a_name_but_a_colleague_and_a_later_pass_are_named():
    def named(person, start):
        other = recorded(person, 51, start=start, track_id="2", centre=(1, 3))
        return [track.person_id for track in identify(together(recorded(0), other), site_of())]

    assert named(0, start=0.5).count("0") <= 1
    assert named(1, start=0.5) == ["0", "1"]
    assert named(0, start=3.2) == ["0", "0"]


@pytest.mark.parametrize("frames", [1, 7, 45, 1000])
def test_batching_changes_nothing(frames):
    crowd = together(
        spliced(recorded(0), recorded(100, seconds=5)),
        recorded(1, start=0.5, track_id="colleague"),
        recorded(1, 51, start=2, track_id="double"),
        recorded(2, start=6, track_id="late"),
    )
    scene, gallery = Scene(), site_of()
    edges = [*np.unique(crowd.times, return_index=True)[1][::frames], len(crowd)]
    updates = [track for start, end in pairwise(edges) for track in scene.update(crowd[start:end], gallery)]
    updates += scene.close(gallery)
    assert updates == identify(crowd, gallery, history=True)
    assert sum(track.final for track in updates) == 5
