"""Everything that one sensor sees. Live streams, uploads and replay all go through here."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from gaitid_core.deciding import RUNNER_UP_MARGIN, Verdict, nearest, weigh
from gaitid_core.following import Follower, Look, Pass
from gaitid_core.gallery import Gallery
from gaitid_core.joints import SensorModel
from gaitid_core.results import DEFAULT_STRANGER_RATE, Decision, Method, Track
from gaitid_core.skeletons import ROW, Skeletons
from gaitid_core.walks import Walk

REPORT_SECONDS = 2.0  # of further walking, after which a pass is reported even if its decision stands
_NO_ROWS = Skeletons(np.empty(0, ROW), (), SensorModel.KINECT_V2)


@dataclass(slots=True)
class _Standing:
    """What has been said of a pass."""

    look: Look
    track: Track | None = None
    reported_seconds: float = 0.0
    lost_names: set[str] = field(default_factory=set)  # never given again, so that a name cannot flicker

    @property
    def name(self) -> str | None:
        return self.track.person_id if self.track else None


class Scene:
    """Not thread-safe. The result does not depend on how frames are batched, if each frame comes whole."""

    def __init__(
        self, method: Method = Method.BAYESIAN, stranger_rate: float = DEFAULT_STRANGER_RATE
    ) -> None:
        self.method, self.stranger_rate = method, stranger_rate
        self.due = math.inf  # the frame time before which `update` has nothing to say of known tracks
        self._followers: dict[str, Follower] = {}
        self._standings: dict[Pass, _Standing] = {}

    def __len__(self) -> int:
        return len(self._followers)

    def update(self, skeletons: Skeletons, gallery: Gallery, now: float | None = None) -> list[Track]:
        """The passes that began, changed or ended. `now` lets frames without bodies end passes."""
        return self._decide(self._follow(skeletons, gallery, now))

    def close(self, gallery: Gallery) -> list[Track]:
        return self.update(_NO_ROWS, gallery, math.inf)

    def walk(self, track_id: str) -> Walk | None:
        follower = self._followers.get(track_id)
        walk = follower.walk() if follower else None
        return walk[np.arange(len(walk))] if walk else None

    def _follow(self, skeletons: Skeletons, gallery: Gallery, now: float | None) -> list[Look]:
        rows = skeletons.kernel_rows
        if now is None:
            now = float(rows["time"][-1]) if len(rows) else math.nan
        tracks = dict.fromkeys(self._followers, -1) | {
            key: slot for slot, key in enumerate(skeletons.track_ids)
        }
        looks: list[Look] = []
        for track_id, slot in tracks.items():
            follower = self._followers.pop(track_id, None) or Follower(
                track_id, skeletons.sensor_model, self.method
            )
            looks += follower.follow(rows if slot >= 0 else rows[:0], max(slot, 0), now, gallery)
            if follower.due < math.inf:
                self._followers[track_id] = follower
        self.due = min((follower.due for follower in self._followers.values()), default=math.inf)
        return looks

    def _decide(self, looks: list[Look]) -> list[Track]:
        updates: list[Track] = []
        for look in sorted(looks, key=lambda look: (look.when, look.passing.track_id)):
            standing = self._standings.setdefault(look.passing, _Standing(look))
            standing.look = look
            updates += self._report(standing, self._verdict(standing, updates))
            if look.final:
                self._forget()
        return updates

    def _verdict(self, standing: _Standing, updates: list[Track]) -> Verdict:
        look = standing.look
        if self.method != Method.BAYESIAN:
            return nearest(look.candidates)
        verdict = weigh(
            look.candidates, len(look.gallery), look.seconds, self.stranger_rate, standing.name, look.final
        )
        if standing.name not in (None, verdict.person_id):
            standing.lost_names.add(standing.name)
        if (name := verdict.person_id) is None:
            return verdict
        for rival in self._rivals(standing, name):
            # Nobody is in two places: the clearly likelier walker has the name, or else neither.
            lead = look.candidates[0].score - rival.look.candidates[0].score
            if lead < RUNNER_UP_MARGIN or rival.look.final:
                standing.lost_names.add(name)
            if lead > -RUNNER_UP_MARGIN and not rival.look.final:
                rival.lost_names.add(name)
                updates += self._report(rival, self._verdict(rival, updates))
        if name in standing.lost_names:
            return replace(verdict, decision=Decision.INSUFFICIENT, person_id=None)
        return verdict

    def _rivals(self, standing: _Standing, name: str) -> list[_Standing]:
        if name in standing.lost_names:
            return []
        start, end = standing.look.passing.start, standing.look.end
        return [
            other
            for other in self._standings.values()
            if other.name == name
            and other.look.passing.track_id != standing.look.passing.track_id
            and other.look.passing.start < end
            and start < other.look.end
        ]

    @staticmethod
    def _report(standing: _Standing, verdict: Verdict) -> list[Track]:
        look, before = standing.look, standing.track
        if (
            before is not None
            and not look.final
            and (before.decision, before.person_id, before.moved)
            == (verdict.decision, verdict.person_id, look.moved)
            and bool(before.candidates) == bool(verdict.candidates)
            and look.seconds < standing.reported_seconds + REPORT_SECONDS
        ):
            return []
        standing.reported_seconds = look.seconds
        standing.track = Track(
            track_id=look.passing.track_id,
            start=look.passing.start,
            end=look.end,
            final=look.final,
            moved=look.moved,
            decision=verdict.decision,
            person_id=verdict.person_id,
            confidence=verdict.confidence,
            candidates=verdict.candidates,
            cycles=look.cycles,
            threshold=verdict.threshold,
            model_version=look.gallery.model_version,
            gallery_revision=look.gallery.revision,
        )
        return [standing.track]

    def _forget(self) -> None:
        """An ended pass matters only while its name is barred to an open pass that it overlapped."""
        earliest = min(
            (key.start for key, one in self._standings.items() if not one.look.final), default=math.inf
        )
        latest_by_name = {
            one.name: key
            for key, one in self._standings.items()
            if one.look.final and one.name and one.look.end > earliest
        }
        self._standings = {
            key: one
            for key, one in self._standings.items()
            if not one.look.final or latest_by_name.get(one.name or "") is key
        }


def identify(
    skeletons: Skeletons,
    gallery: Gallery,
    method: Method = Method.BAYESIAN,
    stranger_rate: float = DEFAULT_STRANGER_RATE,
    *,
    history: bool = False,
) -> list[Track]:
    """Each pass in a recording as it ended or, with `history`, every update that a stream would give."""
    scene = Scene(method, stranger_rate)
    looks = [
        look for track in skeletons.by_track().values() for look in scene._follow(track, gallery, math.inf)
    ]
    updates = scene._decide(looks)
    return (
        updates
        if history
        else sorted((one for one in updates if one.final), key=lambda one: (one.start, one.track_id))
    )
