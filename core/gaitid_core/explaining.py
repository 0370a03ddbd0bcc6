"""Why a walk matches a person, in measures that an operator can picture.

The measures are a readable few, each judged alone. The score itself weighs hundreds together.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaitid_core.bayes.blocks import Block
from gaitid_core.bayes.kernels.scoring import TEMPLATE, WEIGHT
from gaitid_core.bayes.kernels.shapes import CONTEXT, GLIMPSES, SENSOR, STRIDES, VIEW
from gaitid_core.bayes.samples import PART
from gaitid_core.bayes.statistics import GLIMPSE, STRIDE, Key
from gaitid_core.bayes.templates import probe_of
from gaitid_core.contexts import Context
from gaitid_core.gait import anatomy as a
from gaitid_core.gait.layout import FEATURES, GAIT_FEATURES, Feature
from gaitid_core.gallery import Gallery
from gaitid_core.results import Comparison, Explanation
from gaitid_core.walks import Walk

Doubles = NDArray[np.float64]
Formula = Callable[[Doubles], Doubles]  # from rows of features to one value each
LISTED = 4


class _Measure(NamedTuple):
    name: str
    unit: str
    window: str
    of: Formula


def _mean(statistic: str, joints: tuple[int, ...], axis: int | None = None) -> Formula:
    """One feature averaged with its twin on the other side, in centimetres."""
    sides = {tuple(sorted(side)) for side in (joints, a.TWIN[list(joints)])}
    columns = [FEATURES.index(Feature(statistic, side, axis)) for side in sides]
    return lambda values: 100 * values[:, columns].mean(axis=1)


def _swing(joint: int, top: int) -> Formula:
    """The angle that a limb sweeps, from how far its end moves: a sine's amplitude is root 2 deviations."""
    spread, length = _mean("spread", (joint,), int(a.FORWARD)), _mean("mean", (top, joint))
    return lambda values: 2 * np.degrees(np.arcsin((2**0.5 * spread(values) / length(values)).clip(max=1.0)))


_MEASURES = (
    *(
        _Measure(name, "cm", GLIMPSE, _mean("mean", (int(start), int(end))))
        for name, start, end in (
            ("head to ankle", a.HEAD, a.ANKLE_L),
            ("pelvis to head", a.PELVIS, a.HEAD),
            ("shoulder width", a.SHOULDER_L, a.SHOULDER_R),
            ("hip width", a.HIP_L, a.HIP_R),
            ("upper arm", a.SHOULDER_L, a.ELBOW_L),
            ("forearm", a.ELBOW_L, a.WRIST_L),
            ("thigh", a.HIP_L, a.KNEE_L),
            ("shin", a.KNEE_L, a.ANKLE_L),
        )
    ),
    _Measure("step length", "cm", STRIDE, _mean("most", (int(a.ANKLE_L), int(a.ANKLE_R)))),
    _Measure("stride time", "s", STRIDE, lambda values: np.exp(values[:, GAIT_FEATURES - 1])),
    _Measure("arm swing", "degrees", STRIDE, _swing(int(a.WRIST_L), int(a.SHOULDER_L))),
    _Measure("leg swing", "degrees", STRIDE, _swing(int(a.ANKLE_L), int(a.HIP_L))),
)


def explain(gallery: Gallery, person_id: str, walk: Walk) -> Explanation | None:
    """None if the person is not enrolled or the walk cannot be scored."""
    member, probe = gallery.member(person_id), probe_of(walk, gallery.centring)
    if member is None:
        return None
    block = Block([member.templates], gallery.model.spaces, gallery.centring, probe.lean)
    pairs, facts = block.pairs(probe, block.everyone), member.templates.facts
    if not len(pairs):
        return None
    shares = np.bincount(pairs[:, TEMPLATE].astype(int), pairs[:, WEIGHT]) / pairs[:, WEIGHT].sum()
    row, template = probe.facts[:, GLIMPSES].argmax(), shares.argmax()
    sensor, context = probe.facts[row, [SENSOR, CONTEXT]].tolist()
    # The template is shown as the probe's sensor and view would measure it.
    centre = gallery.centring.centres[sensor, context].astype(np.float64)
    observed, enrolled = centre + probe.summaries[row], centre + member.templates.summaries[template]
    windows = [GLIMPSE, STRIDE] if probe.facts[row, STRIDES] and facts[template, STRIDES] else [GLIMPSE]
    compared = sorted(
        (
            comparison
            for window in windows
            for comparison in _compare(
                gallery,
                Key("", window, sensor, int(VIEW[context])),
                np.array([observed, enrolled, centre])[:, PART[window]],
            )
        ),
        key=lambda comparison: -comparison.support,
    )
    contexts = np.bincount(facts[:, CONTEXT], shares)
    return Explanation(
        tuple(one for one in compared if one.support > 0)[:LISTED],
        tuple(one for one in reversed(compared) if one.support <= 0)[:LISTED],
        {Context(index): share for index, share in enumerate(contexts.tolist()) if share},
    )


def _compare(gallery: Gallery, key: Key, points: Doubles) -> Iterator[Comparison]:
    """`points` are the features of the walk, of the template and of the average walker."""
    within, between = (
        gallery.model.statistics.blended(key._replace(quantity=name)) for name in ("within", "between")
    )
    nudged = points[2] + np.eye(len(within)) * 1e-4
    for measure in (measure for measure in _MEASURES if measure.window == key.window):
        observed, enrolled, usual = measure.of(points).tolist()
        slope = (measure.of(nudged) - usual) / 1e-4
        noise = slope @ within @ slope
        anyone = noise + slope @ between @ slope
        support = (
            np.log(anyone / noise) + (observed - usual) ** 2 / anyone - (observed - enrolled) ** 2 / noise
        ) / 2
        yield Comparison(measure.name, measure.unit, round(observed, 2), round(enrolled, 2), float(support))
