"""Uploaded files."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import Depends, UploadFile

from gaitid_sensors.files import Recording, read_recording
from gaitid_service.context import SiteContext
from gaitid_service.dependencies import Site

_AT_ONCE = 2


def _turns(_: SiteContext) -> asyncio.Semaphore:
    return asyncio.Semaphore(_AT_ONCE)


async def _wait_for_turn(site: Site) -> AsyncIterator[None]:
    async with site.part(_turns):
        yield


# Routes that parse uploads queue here without holding a thread, which bounds their memory and CPU.
IN_TURN = Depends(_wait_for_turn, scope="function")


def read_upload(site: SiteContext, file: UploadFile) -> Recording:
    return read_recording(file.file.read(), file.filename or "", site.settings.max_recording_bytes)
