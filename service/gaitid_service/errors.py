"""Turns every error into an RFC 9457 problem document."""

from collections.abc import Mapping
from contextlib import suppress
from errno import EDQUOT, ENOSPC
from http import HTTPStatus
from typing import Any

import structlog
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError, WebSocketRequestValidationError
from pydantic import BaseModel, ConfigDict
from sqlalchemy import exc as sql
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from gaitid_core.errors import GaitidError, SeveralWalkers
from gaitid_sensors.files import FileTooLarge
from gaitid_service.problems import Problem
from gaitid_service.schemas import describe_fault
from gaitid_service.storage.codec import DamagedBlob
from gaitid_service.storage.database import DATABASE_OUTAGES, outage_cause

MEDIA_TYPE = "application/problem+json"
_MOST_FAULTS = 10
_RETRY_SECONDS = 5
log = structlog.get_logger()


class ProblemDocument(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem_response(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **extra: Any
) -> Response:
    printable = detail.encode(errors="replace").decode()  # it may quote a caller's broken Unicode
    document = ProblemDocument(title=HTTPStatus(status).phrase, status=status, detail=printable, **extra)
    response = Response(document.model_dump_json(), status, headers, MEDIA_TYPE)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if status in (429, 503):
        response.headers["Retry-After"] = str(extra.get("retry_after", _RETRY_SECONDS))
    return response


def response_for(error: Exception) -> Response:
    match error:
        case Problem():
            return problem_response(error.status, str(error), **error.extra)
        case SeveralWalkers():
            return problem_response(422, str(error), track_ids=error.track_ids)
        case FileTooLarge():
            return problem_response(413, str(error))
        case DamagedBlob():
            return problem_response(500, str(error))
        case GaitidError():
            return problem_response(422, str(error))
        case HTTPException():
            return problem_response(error.status_code, error.detail, error.headers)
        case RequestValidationError() | WebSocketRequestValidationError():
            return problem_response(422, "; ".join(map(_describe, error.errors()[:_MOST_FAULTS])))
        case sql.DataError():
            return problem_response(422, "a value is out of range or holds a character that cannot be stored")
        case OSError() if error.errno in (ENOSPC, EDQUOT):
            return problem_response(503, "the server's disk is full")
        case _ if isinstance(error, DATABASE_OUTAGES):
            log.warning("the database failed a request", cause=outage_cause(error))
            return problem_response(503, outage_cause(error))
    return problem_response(500, "an unexpected error occurred; the server's log has the cause")


def _describe(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"the body is not valid JSON: {fault['ctx']['error']}"
    if fault["loc"] == ("body", "file"):
        return "file: send it as a multipart upload in the field `file`, as `curl -F file=@walk.csv` does"
    if fault["loc"] == ("body",) and isinstance(fault["input"], bytes):
        return "the body must be JSON, sent with `Content-Type: application/json`"
    return describe_fault(fault, fault["loc"][1:] or fault["loc"])


def answer_errors_as_problems(app: FastAPI) -> None:
    async def answer(connection: HTTPConnection, error: Exception) -> Any:
        if not isinstance(connection, WebSocket) or connection.application_state == WebSocketState.CONNECTING:
            return response_for(error)
        log.warning("a websocket was closed after an error", cause=type(error).__name__)
        with suppress(WebSocketDisconnect, RuntimeError):  # it had closed already
            await connection.close(WS_1013_TRY_AGAIN_LATER)
        return None

    refusals = (GaitidError, HTTPException, RequestValidationError, WebSocketRequestValidationError)
    for kind in (*refusals, sql.DataError, *DATABASE_OUTAGES, Exception):
        app.add_exception_handler(kind, answer)
