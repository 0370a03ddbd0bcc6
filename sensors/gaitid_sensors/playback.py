"""Streaming recordings as a sensor would."""

import logging
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from gaitid_core.errors import NoWalking
from gaitid_sensors.agent import Agent
from gaitid_sensors.files import read_recording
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
        if not len(recording.skeletons):
            raise NoWalking(f"{path} holds no body")
        for warning in recording.warnings:
            log.warning("%s: %s", path, warning)
    for number, path in enumerate(files):
        skeletons = (recording if len(files) == 1 else read_recording(path)).skeletons
        stretches = (
            each for run in split_at_clock_resets(skeletons) for each in split_at_pauses(run, _PAUSE_SECONDS)
        )
        for part, stretch in enumerate(stretches):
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
