"""The JSON messages that go with the frames. docs/wire.md describes the conversation."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from gaitid_core.joints import SensorModel
from gaitid_core.skeletons import MAX_SECONDS
from gaitid_sensors.wire import MAX_SEQUENCE, MalformedMessage

INGEST_PATH = "/api/v1/ingest"
HEARTBEAT_SECONDS = 2.0


class Begin(BaseModel):
    """Starts or resumes an epoch: an unbroken run of one sensor clock."""

    type: Literal["begin"] = "begin"
    version: Literal[1] = 1
    epoch: str = Field(pattern="^[0-9a-f]{32}$")
    sensor_model: SensorModel
    simulated: bool = False
    clock: float = Field(gt=-MAX_SECONDS, lt=MAX_SECONDS)  # what the epoch's clock would read right now


class End(BaseModel):
    type: Literal["end"] = "end"


class Heartbeat(BaseModel):
    type: Literal["heartbeat"] = "heartbeat"
    spooled: int = Field(default=0, ge=0, lt=MAX_SEQUENCE)  # frames not yet acknowledged


class Ack(BaseModel):
    """Every frame before `next` is stored. With `ended`, the epoch's sightings are final too."""

    type: Literal["ack"] = "ack"
    next: int
    ended: bool = False


class Refusal(BaseModel):
    """The service's last word on a connection."""

    type: Literal["error"] = "error"
    detail: str
    retry: bool  # whether sending the same again can succeed


Request = Begin | End | Heartbeat
REPLIES: TypeAdapter[Ack | Refusal] = TypeAdapter(Annotated[Ack | Refusal, Field(discriminator="type")])
_REQUESTS: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="type")])


def parse_request(text: str) -> Request:
    try:
        return _REQUESTS.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the text message"
        raise MalformedMessage(f"{place}: {first['msg'][:200]}") from error
