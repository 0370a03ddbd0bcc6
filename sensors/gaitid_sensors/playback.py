"""Streaming recordings as a sensor would."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from gaitid_core.skeletons import Skeletons
from gaitid_sensors import wire
from gaitid_sensors.agent import Agent
from gaitid_sensors.files import UnreadableFile, read_recording
from gaitid_sensors.frames import frames_of, paced, split_at_clock_resets, split_at_pauses

_PAUSE_SECONDS = 300.0  # longer ones are skipped

log = logging.getLogger(__name__)


def replay(agent: Agent, files: Sequence[Path], speed: float = 1.0) -> None:
    """Returns once all is stored. Each file is an epoch of its own, so no pass spans two.

    With the spool of an interrupted replay of the same files, it goes on where that one stopped.
    """
    # A bad file is found before anything is sent, without holding them all in memory.
    for path in files:
        recording = read_recording(path)
        _check_sendable(path, recording.skeletons)
        for warning in recording.warnings:
            log.warning("%s: %s", path, warning)
    for number, path in enumerate(files):
        skeletons = (recording if len(files) == 1 else read_recording(path)).skeletons
        for part, stretch in enumerate(_stretches(skeletons)):
            source = f"{number}/{part}"
            begun = agent.spool.playing(source)
            if begun and begun.ended:
                continue
            if begun:
                log.info("%s: going on from frame %d, where an earlier run stopped", path, begun.next)
            agent.stream(
                paced(islice(frames_of(stretch), begun.next if begun else 0, None), speed), source=source
            )
            agent.drain()  # so that the next is filed after this one
    agent.drain()
    agent.spool.forget_recordings()


def _stretches(skeletons: Skeletons) -> Iterator[Skeletons]:
    for run in split_at_clock_resets(skeletons):
        yield from split_at_pauses(run, _PAUSE_SECONDS)


def _check_sendable(path: Path, skeletons: Skeletons) -> None:
    for stretch in _stretches(skeletons):
        for frame in frames_of(stretch):
            try:
                wire.encode(0, [frame])
            except wire.MalformedMessage as error:
                raise UnreadableFile(f"{path} cannot be streamed: at {frame.time:g} s, {error}") from error
