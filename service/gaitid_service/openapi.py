"""Completes the OpenAPI document with what the gate and the error handlers do."""

from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.openapi.utils import get_openapi

from gaitid_service.access.gate import COOKIE, CSRF_HEADER, doors
from gaitid_service.access.rules import Reader
from gaitid_service.errors import MEDIA_TYPE, ProblemDocument

_DESCRIPTION = """Identifies people by body and gait from Kinect skeletons.

Ids are strings, times are Unix seconds, and errors are RFC 9457 problem documents. Each operation's
`x-roles` says who may call it. OpenAPI cannot describe websockets, so `x-websockets` lists them."""
_PROBLEM = {
    "description": "A problem document whose `detail` names the cause",
    "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}
_SECURITY_SCHEMES = {
    "token": {"type": "http", "scheme": "bearer", "description": "From `gaitid token create`"},
    "session": {
        "type": "apiKey",
        "in": "cookie",
        "name": COOKIE,
        "description": f"From logging in. Changes also need the `{CSRF_HEADER}` header.",
    },
}
router = APIRouter()


@router.get("/openapi.json", include_in_schema=False)
def get_document(request: Request, _: Reader) -> dict[str, Any]:
    app: FastAPI = request.app
    app.openapi_schema = app.openapi_schema or describe(app)
    return app.openapi_schema


def describe(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title="gaitid", version=version("gaitid"), description=_DESCRIPTION, routes=app.routes
    )
    schemas = document["components"]["schemas"]
    for replaced in ("HTTPValidationError", "ValidationError"):
        schemas.pop(replaced, None)
    schemas["Problem"] = ProblemDocument.model_json_schema()
    document["components"]["securitySchemes"] = _SECURITY_SCHEMES
    document["x-websockets"] = {}
    for door in doors(app.routes):
        if door.method == "WS":
            document["x-websockets"][door.path] = {"x-roles": door.rule.roles}
        elif operation := document["paths"].get(door.path, {}).get(door.method.lower()):
            operation["x-roles"] = door.rule.roles
            operation["security"] = [] if door.rule.public else [{name: []} for name in _SECURITY_SCHEMES]
            operation["responses"].pop("422", None)
            operation["responses"] |= {"4XX": _PROBLEM, "503": _PROBLEM}
    return document
