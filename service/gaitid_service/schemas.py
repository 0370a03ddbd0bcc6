"""Field types and base classes that all domains' requests and replies share."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
)

from gaitid_service.problems import Invalid

_YEAR_3000 = 32_503_680_000
_OFFSET_AFTER_SPACE = re.compile(r"(:[\d.]+) (\d\d:?\d\d)$")


def _unix_seconds(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError):
        # A plus sign that is not escaped in an address arrives as a space.
        moment = datetime.fromisoformat(_OFFSET_AFTER_SPACE.sub(r"\1+\2", value))
        if moment.tzinfo:
            return moment.timestamp()
    raise ValueError("give Unix seconds, or a time with its offset from UTC, as in 2030-01-31T17:00:00Z")


def _composed(value: Any) -> Any:
    """An accent can be spelt in two ways, and a name or tag must equal itself whichever it came in."""
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


Timestamp = Annotated[
    float,
    Field(ge=0, le=_YEAR_3000, allow_inf_nan=False),
    BeforeValidator(_unix_seconds),
    WithJsonSchema(
        {
            "anyOf": [
                {"type": "number", "minimum": 0, "maximum": _YEAR_3000},
                {"type": "string", "format": "date-time"},
            ],
            "description": "Unix seconds, or ISO 8601 with an offset",
        },
        mode="validation",
    ),
]
Id = Annotated[str, StringConstraints(pattern=r"^[\w-]{1,64}$")]
Line = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$"),
    BeforeValidator(_composed),
]
Note = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=2000, pattern=r"^[^\x00]*$"),
    BeforeValidator(_composed),
]
_LINE = TypeAdapter(Line)


class RequestBody(BaseModel):
    """Refuses unknown fields, so that a misspelt one is not silently dropped."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Reply(BaseModel):
    """Can be built from a row or dataclass with `model_validate`."""

    model_config = ConfigDict(from_attributes=True)


def describe_fault(fault: Mapping[str, Any], place: Sequence[object]) -> str:
    """One of pydantic's errors in a user's words."""
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "string_pattern_mismatch":
        cause = "this is too long, or holds a line break or another character that is not allowed"
    return f"{'.'.join(map(str, place))}: {cause}"


def checked_line(text: str, what: str) -> str:
    """For a `Line` that did not come through a request."""
    try:
        return _LINE.validate_python(text)
    except ValidationError:
        raise Invalid(f"a {what} must be one line of 1 to 200 characters") from None
