"""Uploaded files."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Request, UploadFile

from gaitid_sensors.files import Recording, read_recording
from gaitid_service.context import SiteContext
from gaitid_service.dependencies import Site
from gaitid_service.problems import Invalid

_AT_ONCE = 2


def _turns(_: SiteContext) -> asyncio.Semaphore:
    return asyncio.Semaphore(_AT_ONCE)


async def _wait_for_turn(site: Site) -> AsyncIterator[None]:
    async with site.part(_turns):
        yield


# Routes that parse uploads queue here without holding a thread, which bounds their memory and CPU.
IN_TURN = Depends(_wait_for_turn, scope="function")


async def _only_file(request: Request, file: UploadFile) -> UploadFile:
    """The form parser would keep the last of several files and drop the others without a word."""
    if (count := len((await request.form()).getlist("file"))) > 1:
        raise Invalid(f"the request holds {count} files: send each in a request of its own")
    return file


Upload = Annotated[UploadFile, Depends(_only_file)]


def read_upload(site: SiteContext, file: UploadFile) -> Recording:
    return read_recording(file.file.read(), file.filename or "", site.settings.max_recording_bytes)


def with_warnings(refusal: str, recording: Recording) -> str:
    """What the reader doubted, such as the units, may be why a file was of no use."""
    return f"{refusal}. {' '.join(recording.warnings)}" if recording.warnings else refusal
