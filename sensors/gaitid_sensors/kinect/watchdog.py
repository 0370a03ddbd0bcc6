"""Frames from a Kinect for as long as they are wanted, through unplugging and failures."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from gaitid_sensors.frames import Frame
from gaitid_sensors.kinect.device import FRAMES_PER_SECOND, POLL_SECONDS, Device, DeviceError

SILENCE_SECONDS = 8.0  # a Kinect takes up to 5 s to start
_LONGEST_PAUSE_SECONDS = 15.0
_BACKLOG_FRAMES = 60 * FRAMES_PER_SECOND

log = logging.getLogger(__name__)


def kinect_frames(stop: threading.Event, silence_seconds: float = SILENCE_SECONDS) -> Iterator[Frame]:
    """Yields until `stop` is set. A device that fails or stays silent is opened again, ever more slowly.

    Raises `KinectUnusable` if no Kinect could work on this computer. The device is polled on its own
    thread, so a slow consumer loses nothing until it is a minute behind.
    """
    poller = _Poller(silence_seconds)
    last_opening, last_time = None, 0.0
    with ThreadPoolExecutor(1, "kinect") as pool:
        polling = pool.submit(poller.run)
        try:
            while not stop.is_set() and not polling.done():
                poller.arrived.wait(0.1)
                poller.arrived.clear()
                for _ in range(len(poller.backlog)):
                    opening, frame = poller.backlog.popleft()
                    gap = (
                        round((frame.time - last_time) * FRAMES_PER_SECOND) if opening == last_opening else 1
                    )
                    last_opening, last_time = opening, frame.time
                    yield replace(frame, lost_before=max(gap - 1, 0))
        finally:
            poller.stopping.set()
        polling.result()


class _Poller:
    def __init__(self, silence_seconds: float) -> None:
        self._silence_seconds = silence_seconds
        self._openings = 0
        self._pause = 0.0
        self.backlog: deque[tuple[int, Frame]] = deque(maxlen=_BACKLOG_FRAMES)
        self.arrived, self.stopping = threading.Event(), threading.Event()

    def run(self) -> None:
        while not self.stopping.wait(self._pause):
            self._openings += 1
            self._pause = min(max(2 * self._pause, self._silence_seconds / 8), _LONGEST_PAUSE_SECONDS)
            try:
                with Device() as device:
                    self._poll(device)
            except DeviceError as error:
                log.warning("%s; opening it again in %.1f s", str(error), self._pause)

    def _poll(self, device: Device) -> None:
        heard, last_time = time.monotonic(), None
        while not self.stopping.is_set():
            frame = device.new_frame()
            if frame is not None and frame.time != last_time:
                if last_time is None:
                    log.info("the Kinect is sending frames")
                    self._pause = self._silence_seconds / 8
                heard, last_time = time.monotonic(), frame.time
                self.backlog.append((self._openings, frame))
                self.arrived.set()
            elif time.monotonic() - heard > self._silence_seconds:
                state = "sends no frames" if device.is_available else "is unplugged or has no power"
                raise DeviceError(f"the Kinect {state}")
            else:
                time.sleep(POLL_SECONDS)
