from pydantic import BaseModel, Field

from gaitid_service.schemas import Line, Reply, RequestBody
from gaitid_service.sensors.tables import Status


class SensorReply(Reply):
    id: str
    name: str
    simulated: bool
    sensor_model: str | None
    status: Status = Field(description="`no-frames`: the agent is connected and its device is silent")
    occupied: bool = Field(description="False while online means that nobody is there")
    heard_at: float | None
    frame_at: float | None = Field(description="When a frame last arrived")
    fps: float
    frames: int = Field(description="Received in all")
    lost: int = Field(description="Frames that the agent missed or its full spool dropped, in all")
    spooled: int = Field(description="Frames that the agent holds and the service has not acknowledged")
    tilt: float | None = Field(description="Degrees below the horizontal; null if it sees no floor")
    height: float | None = Field(description="Metres above the floor")


class SensorChange(RequestBody):
    name: Line


class OutageReply(Reply):
    kind: Status
    start: float
    end: float | None


class Direction(BaseModel):
    context: str
    passes: int
    usable_path: float = Field(description="Median metres walked with the whole body in view")
    cycles_per_pass: float


class Placement(BaseModel):
    passes: int = Field(description="How many of the latest passes this rests on")
    directions: list[Direction]
    advice: list[str]
