"""Galleries too large to simulate walk by walk, drawn from the shipped prior's own covariances."""

import numpy as np

from gaitid_core.bayes.kernels.shapes import CONTEXT, FACTS, FAMILY, GLIMPSES, SENSOR, STRIDES, SUMMARY, VIEW
from gaitid_core.bayes.samples import PART
from gaitid_core.bayes.spaces import family_of
from gaitid_core.bayes.statistics import GLIMPSE, SENSORS, STRIDE, Key, shrunk
from gaitid_core.bayes.templates import Probe, Templates
from gaitid_core.gait.layout import BODY_FEATURES, GAIT_FEATURES
from gaitid_core.joints import SensorModel
from gaitid_core.model import Model
from gaitid_core.tiers import Member, Tier

KINECT_V2 = SENSORS.index(SensorModel.KINECT_V2)
# How often each context is seen: mostly toward, away and across.
TRAFFIC = np.array([0.15, 0.05, 0.3, 0.05, 0.15, 0.05, 0.2, 0.05])
_AT_ONCE = 20_000


class Population:
    def __init__(self, seed: int) -> None:
        self.model, self._random = Model.shipped(), np.random.default_rng(seed)
        blended, view = self.model.statistics.blended, int(VIEW[TRAFFIC.argmax()])
        self._roots = {
            name: np.linalg.cholesky(shrunk(blended(Key(name, STRIDE, KINECT_V2, place)), 0.2)).T.astype("f4")
            for name, place in (("between", view), ("within", view), ("near", 0))
        }

    def gallery(self, templates: int) -> tuple[Tier, np.ndarray]:
        """People with one to four contexts each, and the true features of the first thousand."""
        members, truths = {}, []
        while templates:
            people = self._draw("between", min(templates, _AT_ONCE))
            sizes = np.diff(self._random.integers(1, 5, len(people)).cumsum().clip(max=templates), prepend=0)
            order = np.argsort(self._random.exponential(size=(len(people), len(TRAFFIC))) / TRAFFIC)
            contexts = order[np.arange(len(TRAFFIC)) < sizes[:, None]]
            windows = self._random.integers(5, 25, len(contexts))
            summaries, facts = self._seen(np.repeat(people, sizes, axis=0), contexts, windows)
            for end, size in zip(sizes.cumsum().tolist(), sizes[sizes > 0].tolist(), strict=False):
                own = Templates(summaries[end - size : end], facts[end - size : end])
                members[str(len(members))] = Member(own)
            truths.append(people[sizes > 0][:1000])
            templates -= len(contexts)
        return Tier(members, self.model, self.model.centring), truths[0]

    def probes(self, enrolled: np.ndarray, count: int) -> list[Probe]:
        """Passes of about 3 s, half of them by strangers."""
        people = self._draw("between", count)
        people[::2] = self._random.choice(enrolled, len(people[::2]))
        contexts = self._random.choice(len(TRAFFIC), count, p=TRAFFIC)
        summaries, facts = self._seen(people, contexts, self._random.integers(3, 8, count))
        return [Probe(summaries[[row]], facts[[row]], False) for row in range(count)]

    def _draw(self, quantity: str, count: int) -> np.ndarray:
        return self._random.standard_normal((count, GAIT_FEATURES), np.float32) @ self._roots[quantity]

    def _seen(self, people: np.ndarray, contexts: np.ndarray, windows: np.ndarray) -> Templates:
        noise = self._draw("within", len(people)) * np.sqrt(0.2 + 0.8 / windows, dtype=np.float32)[:, None]
        summaries = np.empty((len(people), SUMMARY), np.float32)
        summaries[:, PART[STRIDE]] = people + noise + 0.7 * self._draw("near", len(people))
        summaries[:, PART[GLIMPSE]] = summaries[:, :BODY_FEATURES]
        facts = np.zeros((len(people), FACTS), np.int64)
        facts[:, CONTEXT], facts[:, STRIDES], facts[:, GLIMPSES] = contexts, windows - 1, windows
        facts[:, SENSOR], facts[:, FAMILY] = KINECT_V2, family_of(KINECT_V2, contexts, lean=False)
        return Templates(summaries, facts)
