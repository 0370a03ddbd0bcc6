"""What routes ask for as parameters."""

from typing import Annotated, cast

from fastapi import Depends
from starlette.requests import HTTPConnection

from gaitid_service.context import SiteContext


async def _site(connection: HTTPConnection) -> SiteContext:
    return cast(SiteContext, connection.app.state.site)


Site = Annotated[SiteContext, Depends(_site)]
