from pydantic import BaseModel, Field

from gaitid_service.gallery.schemas import TrackReply
from gaitid_service.schemas import Reply


class SessionReply(Reply):
    id: str
    sensor_id: str
    sensor: str
    sensor_model: str
    simulated: bool
    start: float
    end: float
    method: str = Field(description="The method that decided its passes live")
    stranger_rate: float


class RescoredTrack(TrackReply):
    sighting_id: str = Field(description="The sighting that this pass made live")


class Rescored(BaseModel):
    tracks: list[RescoredTrack]
