"""Assembles the web application from the domains."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from fastapi import FastAPI

from gaitid_service import health, openapi
from gaitid_service.access.gate import Gate
from gaitid_service.context import SiteContext
from gaitid_service.domains import OUTSIDE_API, modules_named
from gaitid_service.errors import answer_errors_as_problems
from gaitid_service.limits import RequestLimits, SecurityHeaders

API_PREFIX = "/api/v1"


def create_app(site: SiteContext) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as running:
            await running.enter_async_context(site.bus.running())
            for module in modules_named("lifespan").values():
                await running.enter_async_context(module.lifespan(site))
            yield

    app = FastAPI(
        lifespan=lifespan,
        openapi_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = site
    app.include_router(health.router)
    app.include_router(openapi.router)
    for domain, module in modules_named("routes").items():
        app.include_router(module.router, prefix="" if domain in OUTSIDE_API else API_PREFIX)
    answer_errors_as_problems(app)
    # The last one added sees a request first.
    app.add_middleware(RequestLimits, settings=site.settings)
    app.add_middleware(Gate, site=site, routes=app.routes)
    app.add_middleware(SecurityHeaders)
    return app
