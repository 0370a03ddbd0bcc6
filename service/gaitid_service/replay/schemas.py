from typing import Annotated

from pydantic import ConfigDict, Field

from gaitid_core.results import Decision
from gaitid_service.alerts.schemas import Kind
from gaitid_service.gallery.schemas import CycleReply
from gaitid_service.schemas import Id, Line, Reply
from gaitid_service.sightings.schemas import Verdict

MAX_PASSES = 10_000


class Part(Reply):
    """These are also read back from uploaded bundles."""

    model_config = ConfigDict(allow_inf_nan=False)


class Outcome(Part):
    decision: Decision
    person_id: Id | None
    confidence: float | None


class DecisionAt(Outcome):
    time: float
    model_version: int


class TimelinePass(Outcome):
    sighting_id: Id | None
    sensor_id: Id
    track_id: str
    start: float
    end: float
    final: bool = Field(True, description="False while the walker is still in view")
    recorded: bool = Field(description="Whether its frames are still kept")
    erased: bool = Field(False, description="The walker was erased, and what was decided went with them")
    review: Verdict | None
    identity_id: Id | None
    model_version: int
    cycles: list[CycleReply]
    decisions: list[DecisionAt] = Field(description="As they were made")


class TimelineOutage(Part):
    kind: str
    start: float
    end: float


class TimelineSensor(Part):
    id: Id
    name: Line
    outages: list[TimelineOutage]


class TimelineAlert(Part):
    id: Id
    kind: Kind
    sensor_id: Id
    time: float


class Timeline(Part):
    since: float
    until: float
    sensors: list[TimelineSensor]
    passes: Annotated[list[TimelinePass], Field(max_length=MAX_PASSES)]
    alerts: list[TimelineAlert]
    names: dict[str, str] = Field({}, description="Today's names of the people mentioned")

    def people(self) -> set[str]:
        named = (said.person_id for each in self.passes for said in (each, *each.decisions))
        return {person_id for person_id in (*named, *(each.identity_id for each in self.passes)) if person_id}


class RecordedTrack(Reply):
    sensor_id: str
    sighting_id: str | None
    track_id: str
    sensor_model: str
    floor: list[float] | None
    times: list[float]
    joints: list[list[int]] = Field(description="For each time, x, y, z of 25 joints in mm; zeros if missing")


class Window(Reply):
    start: float
    end: float
    tracks: list[RecordedTrack]


class Difference(Reply):
    sighting_id: str | None
    sensor_id: str
    track_id: str
    start: float
    then: Outcome | None
    now: Outcome | None


class Differences(Reply):
    model_version: int
    passes: int = Field(description="How many could be compared")
    differences: list[Difference]
    names: dict[str, str]


class ImportReply(Reply):
    id: str
    created_at: float
    since: float
    until: float
    passes: int


class ImportResult(ImportReply):
    warnings: list[str]
