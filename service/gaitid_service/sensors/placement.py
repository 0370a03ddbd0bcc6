"""How well a sensor is placed, judged from the latest passes that it recorded."""

from collections import Counter, defaultdict
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_core.contexts import Context, nearest_context
from gaitid_core.joints import Joint, JointState
from gaitid_core.skeletons import Skeletons
from gaitid_service.context import SiteContext
from gaitid_service.sensors.schemas import Direction, Placement
from gaitid_service.sensors.tables import Sensor, Status
from gaitid_service.sessions.recordings import load_sighting
from gaitid_service.sightings.tables import Sighting

_LATEST_PASSES, _LONGEST_PASS_SECONDS = 50, 30.0
_ENOUGH_PASSES = 3
_ENOUGH_METRES = 2.0  # a stride and a half
_TOP, _BOTTOM = 4, 8  # the SDK's clipped edges
_NEEDED = [Joint.Head, Joint.SpineBase, Joint.AnkleLeft, Joint.AnkleRight]
_ALONG_THE_VIEW = (Context.FRONTAL.label, Context.RECEDING.label)


class _Pass(NamedTuple):
    context: str
    metres: float
    cycles: int
    head_cut: float  # share of frames
    feet_cut: float


def assess_placement(site: SiteContext, session: Session, sensor: Sensor) -> Placement:
    latest = select(Sighting).where(Sighting.sensor_id == sensor.id).order_by(Sighting.start.desc())
    sightings = [each for each in session.scalars(latest.limit(_LATEST_PASSES)) if each.final]
    passes = []
    for sighting in sightings:
        if sighting.moved and sighting.end - sighting.start <= _LONGEST_PASS_SECONDS:
            skeletons = load_sighting(site, session, sighting.id)
            if len(skeletons):
                passes.append(_measure(skeletons, [cycle["context"] for cycle in sighting.cycles]))
    groups: dict[str, list[_Pass]] = defaultdict(list)
    for each in passes:
        groups[each.context].append(each)
    directions = [
        Direction(
            context=context,
            passes=len(group),
            usable_path=median(each.metres for each in group),
            cycles_per_pass=fmean(each.cycles for each in group),
        )
        for context, group in sorted(groups.items(), key=lambda item: -len(item[1]))
    ]
    advice = _about_the_device(sensor, bool(passes)) + _about_the_view(passes, directions)
    if sum(not each.moved for each in sightings) > max(_ENOUGH_PASSES, len(sightings) / 2):
        advice.append("Most tracks never move. Take away chairs, coats or posters that pass for people.")
    return Placement(passes=len(passes), directions=directions, advice=advice)


def _measure(skeletons: Skeletons, contexts: list[str]) -> _Pass:
    edges = skeletons.rows["clipped_edges"]
    seen = skeletons.rows["states"][:, _NEEDED] != JointState.NOT_TRACKED
    head_cut, feet_cut = (edges & _TOP > 0) | ~seen[:, 0], (edges & _BOTTOM > 0) | ~seen[:, 2:].all(axis=1)
    pelvis = skeletons.metres()[:, Joint.SpineBase]
    # A few points along the way follow a turn without adding up the tracker's jitter.
    usable = pelvis[seen.all(axis=1) & (edges == 0)]
    waypoints = usable[np.linspace(0, len(usable) - 1, 5).astype(int)] if len(usable) else usable
    metres = float(np.linalg.norm(np.diff(waypoints, axis=0), axis=1).sum())
    if contexts:
        context = Counter(contexts).most_common(1)[0][0]
    else:
        path = pelvis[seen[:, 1]]
        x, _, z = np.diff(path, axis=0).sum(axis=0)
        context = Context(int(nearest_context(np.degrees(np.arctan2(-z, x))))).label
    return _Pass(context, metres, len(contexts), float(head_cut.mean()), float(feet_cut.mean()))


def _about_the_device(sensor: Sensor, saw_people: bool) -> list[str]:
    advice = []
    if sensor.status == Status.OFFLINE:
        advice.append("The sensor is offline. Check its computer, the agent on it and the network.")
    elif sensor.status == Status.NO_FRAMES:
        advice.append("The device sends no frames. Check its cables, then run `gaitid sensor doctor`.")
    elif 0 < sensor.fps < 24:
        advice.append(f"It sends {sensor.fps:.0f} frames a second, not 30. Give it a USB 3 port of its own.")
    if sensor.lost > 0.02 * (sensor.frames + sensor.lost):
        advice.append("Over 2% of its frames were lost. Close other programs on its computer.")
    if sensor.tilt is None or sensor.height is None:
        if saw_people:
            advice.append("It reports no floor. Tilt it down until some bare floor is in view.")
    elif abs(sensor.tilt) > 25 or not 0.6 <= sensor.height <= 2.2:
        advice.append(
            f"It is {sensor.height:.1f} m high and tilted by {sensor.tilt:.0f} degrees. "
            "Mount it 0.8 to 1.8 m high and nearly level."
        )
    return advice


def _about_the_view(passes: list[_Pass], directions: list[Direction]) -> list[str]:
    if len(passes) < _ENOUGH_PASSES:
        return ["Walk past it a few times, each way that people will, for advice on its view."]
    advice = []
    head_cut, feet_cut = fmean(p.head_cut for p in passes) > 0.3, fmean(p.feet_cut for p in passes) > 0.3
    if head_cut and feet_cut:
        advice.append("Heads and feet are often out of view. Move it further from the path.")
    elif head_cut or feet_cut:
        part, way = ("Heads", "up") if head_cut else ("Feet", "down")
        advice.append(f"{part} are often out of view. Tilt it {way}, or move it further from the path.")
    for each in directions:
        if each.passes >= _ENOUGH_PASSES and each.cycles_per_pass < 1 and each.usable_path < _ENOUGH_METRES:
            remedy = (
                "Point it along a stretch that is clear from 1.5 to 4.5 m."
                if each.context in _ALONG_THE_VIEW
                else "Move it back to about 3 m from the path, or turn it to look along the path."
            )
            advice.append(
                f"In the {each.context} direction people are in full view for {each.usable_path:.1f} m, "
                f"too little for a gait cycle. {remedy}"
            )
    return advice
