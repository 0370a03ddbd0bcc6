"""Refusals that any layer may raise. The API answers them as RFC 9457 problem documents."""

from typing import Any

from gaitid_core.errors import GaitidError


class Problem(GaitidError):
    """`detail` names the cause, and `extra` becomes further members of the document."""

    status = 400

    def __init__(self, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.extra = extra


class Unauthorized(Problem):
    status = 401


class Forbidden(Problem):
    status = 403


class NotFound(Problem):
    status = 404


class Conflict(Problem):
    status = 409


class TooLarge(Problem):
    status = 413


class Invalid(Problem):
    status = 422


class TooMany(Problem):
    status = 429


class Unavailable(Problem):
    status = 503
