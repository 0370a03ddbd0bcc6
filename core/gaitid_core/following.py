"""Following one track id: its passes, and the evidence of the one that is open."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.templates import probe_of
from gaitid_core.contexts import Context, angle_between, nearest_context
from gaitid_core.gait.marks import CYCLE, END, END_TIME, GLIMPSE, HEADING, KIND
from gaitid_core.gait.segmenter import ROOM, advance, workspace
from gaitid_core.gait.state import STATE
from gaitid_core.gallery import Gallery
from gaitid_core.joints import SensorModel
from gaitid_core.results import Candidate, Cycle, Method
from gaitid_core.tiers import Tier
from gaitid_core.walks import Walk

KEPT_WINDOWS = 64  # evidence is the last 64 to 128 windows, which is 17 to 35 s of walking
MAX_LISTED_CYCLES = 256
# A pass is cut where its last RECENT_SECONDS look like somebody else than the walking before them.
RECENT_SECONDS, EARLIER_SECONDS = 2.0, 1.0
# Log likelihood ratios. A needless cut only splits a pass, whereas a missed one misnames somebody. But a
# turn into a new view can make anyone look unlike themselves, so there it takes more.
OTHER_BODY, OTHER_BODY_IN_NEW_VIEW = -0.5, -4.0
# In a view far from all that someone enrolled, a stranger scores about 0, so a name needs this to stay on.
SAME_BODY_AFTER_CORNER = 2.5
SAME_VIEW_DEGREES, CORNER_DEGREES = 22.5, 60.0


@dataclass(slots=True, eq=False)
class Pass:
    track_id: str
    start: float
    gallery: Gallery
    cycles: tuple[Cycle, ...] = ()
    seconds: float = 0.0  # of walking
    candidates: list[Candidate] = field(default_factory=list)


@dataclass(slots=True)
class Look:
    """A pass as it stood at one hop."""

    when: float
    passing: Pass
    end: float
    final: bool
    moved: bool
    cycles: tuple[Cycle, ...]
    seconds: float
    candidates: list[Candidate]
    gallery: Gallery


class Follower:
    def __init__(self, track_id: str, sensor_model: SensorModel, method: Method) -> None:
        self.track_id, self.sensor_model, self.method = track_id, sensor_model, method
        self.due = math.inf  # infinite between passes
        self._state = np.zeros(1, STATE)
        self._marks, self._features = workspace(2 * ROOM)  # enough for most passes
        self._windows = 0
        self._open: Pass | None = None
        self._clock = -math.inf

    def walk(self) -> Walk:
        return Walk(self.sensor_model, self._marks[: self._windows], self._features[: self._windows])

    def follow(self, rows: NDArray[np.void], track: int, now: float, gallery: Gallery) -> Iterator[Look]:
        index = 0
        while index <= len(rows):
            if self._windows > 2 * KEPT_WINDOWS:
                self._keep(self.walk()[-KEPT_WINDOWS:])
            if self._windows + ROOM > len(self._marks):
                so_far = self.walk()
                self._marks, self._features = workspace(2 * KEPT_WINDOWS + ROOM)
                self._keep(so_far)
            marks, features = self._marks[self._windows :], self._features[self._windows :]
            made, index, self.due = advance(self._state, rows, track, index, now, True, marks, features)
            if made:
                yield self._look(marks[:made].tolist(), gallery)

    def _keep(self, walk: Walk) -> None:
        self._windows = len(walk)
        self._marks[: len(walk)], self._features[: len(walk)] = walk.marks, walk.features

    def _look(self, marks: list[list[float]], gallery: Gallery) -> Look:
        *windows, (kind, when, start, end, moved) = marks
        passing = self._open = self._open or Pass(self.track_id, start, gallery)
        changed = gallery is not passing.gallery and gallery.model_version == passing.gallery.model_version
        if changed:  # a pass keeps the model that it began with
            passing.gallery = gallery
        self._add(passing, windows)
        final = kind == END
        if windows and (cut := self._last_of_same_body(passing)) is not None:
            final, end = True, cut
            self._state["count"], self.due = 0, math.inf
        if windows or changed:
            passing.candidates = passing.gallery.rank(self.walk(), self.method)
        if passing.gallery is not gallery:  # but never someone who has since been removed
            passing.candidates = [one for one in passing.candidates if one.person_id in gallery]
        if final:
            self._open, self._windows = None, 0
        self._clock = max(self._clock, when)  # keeps a track's looks in order when its clock is reset
        return Look(
            self._clock,
            passing,
            end,
            final,
            bool(moved),
            passing.cycles,
            passing.seconds,
            passing.candidates,
            passing.gallery,
        )

    def _add(self, passing: Pass, windows: list[list[float]]) -> None:
        self._windows += len(windows)
        for kind, _, start, end, heading in windows:
            if kind == GLIMPSE:
                passing.seconds += end - start
            elif kind == CYCLE:
                cycle = Cycle(start, end, heading, Context(int(nearest_context(heading))))
                passing.cycles = (*passing.cycles[1 - MAX_LISTED_CYCLES :], cycle)

    def _last_of_same_body(self, passing: Pass) -> float | None:
        """If the track id has moved to another body on the spot, drop that body's evidence and say when."""
        if passing.seconds < EARLIER_SECONDS + RECENT_SECONDS:
            return None
        walk = self.walk()
        cut = walk.marks[-1, END_TIME] - RECENT_SECONDS
        earlier, recent = walk.between(-math.inf, cut), walk.between(cut, math.inf)
        if len(earlier) < 2 or len(recent) < 3:
            return None
        gallery = passing.gallery
        leader = passing.candidates[0] if passing.candidates and self.method == Method.BAYESIAN else None
        if not (
            _unlike_earlier(recent, earlier, gallery) or _unlike_leader(recent, earlier, gallery, leader)
        ):
            return None
        self._keep(earlier)
        passing.cycles = tuple(cycle for cycle in passing.cycles if cycle.end <= cut)
        return float(cut)


def _unlike_earlier(recent: Walk, earlier: Walk, gallery: Gallery) -> bool:
    likeness = gallery.model.likeness_to_walks(recent, [earlier], gallery.centring)
    return likeness <= OTHER_BODY_IN_NEW_VIEW or (
        likeness <= OTHER_BODY and all(_headed_so_before(recent, earlier, SAME_VIEW_DEGREES))
    )


def _unlike_leader(recent: Walk, earlier: Walk, gallery: Gallery, leader: Candidate | None) -> bool:
    """Someone whose name the pass may bear is a second witness, often enrolled in views that it lacks."""
    if leader is None or leader.score < leader.bar or not (member := gallery.member(leader.person_id)):
        return False
    if (likeness := gallery.model.likeness(recent, member.templates, gallery.centring)) is not None:
        return likeness <= OTHER_BODY
    if any(_headed_so_before(recent, earlier, CORNER_DEGREES)):
        return False
    alone = Tier({leader.person_id: member}, gallery.model, gallery.centring)
    return any(
        one.score < SAME_BODY_AFTER_CORNER for one in alone.rank(probe_of(recent, gallery.centring), 1)
    )


def _headed_so_before(recent: Walk, earlier: Walk, degrees: float) -> NDArray[np.bool_]:
    """For each recent glimpse, whether two earlier ones had about its heading: one may span a turn."""
    now, before = (walk.marks[walk.marks[:, KIND] == GLIMPSE, HEADING] for walk in (recent, earlier))
    return np.asarray((angle_between(now[:, None], before) <= degrees).sum(axis=1) >= 2)
