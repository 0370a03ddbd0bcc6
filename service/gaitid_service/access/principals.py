"""Who is acting."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class Role(StrEnum):
    ADMIN = "admin"
    OPERATOR = "operator"
    AUDITOR = "auditor"
    SENSOR = "sensor"


@dataclass(frozen=True)
class Actor:
    """Whom the audit log holds responsible."""

    kind: Literal["user", "token", "command", "system", "anonymous"]
    id: str | None


@dataclass(frozen=True)
class Principal(Actor):
    """A caller who has shown a token, or a user's session cookie."""

    id: str
    name: str
    role: Role
    credential: str  # the hash of the secret that was shown


COMMAND_LINE = Actor("command", None)
SYSTEM = Actor("system", None)
ANONYMOUS = Actor("anonymous", None)
