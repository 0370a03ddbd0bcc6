"""Serves the dashboard's files. They hold no data, so they need no login."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

from gaitid_service.access.rules import PUBLIC

router = APIRouter(dependencies=[PUBLIC], include_in_schema=False)
_files = StaticFiles(directory=Path(__file__).with_name("static"))


@router.get("/")
async def show_dashboard(request: Request) -> Response:
    return await read_dashboard_file("index.html", request)


@router.get("/static/{path:path}")
async def read_dashboard_file(path: str, request: Request) -> Response:
    response = await _files.get_response(path, request.scope)
    response.headers["Cache-Control"] = "no-cache"  # revalidated, so an upgrade never mixes old and new
    if path.endswith(".js"):  # Windows may know .js as plain text, which browsers refuse as a module
        response.headers["Content-Type"] = "text/javascript; charset=utf-8"
    return response
