"""Whether a pass meets a rule. Live alerts and previews both ask here."""

from collections.abc import Mapping
from datetime import tzinfo
from typing import NamedTuple

from gaitid_core.results import Decision
from gaitid_service.alerts.hours import within
from gaitid_service.alerts.schemas import Conditions, Kind
from gaitid_service.people.details import Details


class Pass(NamedTuple):
    """The fields that an identity event and a stored sighting share."""

    sensor_id: str
    start: float
    end: float
    final: bool
    moved: bool
    decision: str
    person_id: str | None


def watches(rule: Conditions, sensor_id: str) -> bool:
    return not rule.sensor_ids or sensor_id in rule.sensor_ids


def meets(rule: Conditions, seen: Pass, people: Mapping[str, Details], zone: tzinfo) -> bool:
    return (
        _concerns(rule, seen, people)
        and watches(rule, seen.sensor_id)
        and (within(rule.hours, seen.start, zone) or within(rule.hours, seen.end, zone))
    )


def subject(rule: Conditions, seen: Pass) -> str | None:
    """Whom the alert is about. Passes group only with those about the same person, or about nobody."""
    return None if rule.kind == Kind.PRESENCE else seen.person_id


def _concerns(rule: Conditions, seen: Pass, people: Mapping[str, Details]) -> bool:
    if rule.kind == Kind.PRESENCE:
        return seen.moved
    if seen.person_id is None:
        # Only once the pass has ended, since its last step may still name the walker.
        stranger = seen.decision == Decision.UNKNOWN or (rule.include_doubtful and seen.moved)
        return rule.kind in (Kind.UNKNOWN, Kind.NOT_ALLOWED) and seen.final and stranger
    if rule.kind not in (Kind.TAGGED, Kind.NOT_ALLOWED) or seen.person_id not in people:
        return False
    theirs = {tag.casefold() for tag in people[seen.person_id].tags}
    listed = seen.person_id in rule.person_ids or any(tag.casefold() in theirs for tag in rule.tags)
    return listed == (rule.kind == Kind.TAGGED)
