"""Tries, in order, each thing that streaming from a Kinect needs."""

import time
from dataclasses import dataclass

from gaitid_sensors.frames import Frame
from gaitid_sensors.kinect.binding import KinectUnusable, check_platform, find_definitions, load_definitions
from gaitid_sensors.kinect.device import FRAMES_PER_SECOND, POLL_SECONDS, Device, DeviceError
from gaitid_sensors.kinect.watchdog import SILENCE_SECONDS

_SAMPLE_FRAMES = 2 * FRAMES_PER_SECOND
_SLOWEST_USABLE_RATE = 12


@dataclass(frozen=True, slots=True)
class Check:
    step: str
    ok: bool
    detail: str
    remedy: str = ""


def diagnose(seconds: float = SILENCE_SECONDS) -> list[Check]:
    """The steps that pass, then the first that fails, if one does. Waits up to `seconds` for frames."""
    checks: list[Check] = []
    for step, attempt, detail in (
        ("Platform", check_platform, "64-bit Windows"),
        ("Packages", find_definitions, "pykinect2 and comtypes are installed"),
        ("Kinect runtime", load_definitions, "Kinect20.dll is loaded"),
    ):
        try:
            attempt()
        except KinectUnusable as error:
            return [*checks, Check(step, False, error.cause, error.remedy)]
        checks.append(Check(step, True, detail))
    try:
        with Device() as device:
            frames = _sample(device, seconds)
            connected = bool(frames) or device.is_available
    except DeviceError as error:
        remedy = "restart the KinectMonitor service or the PC, or reinstall the Kinect runtime"
        return [*checks, Check("Device", False, str(error), remedy)]
    if not connected:
        remedy = "check its power adapter, and plug it straight into a USB 3 port"
        return [*checks, Check("Device", False, "no Kinect answers", remedy)]
    return [*checks, Check("Device", True, "a Kinect v2 is connected"), _judge(frames)]


def _sample(device: Device, seconds: float) -> list[Frame]:
    frames: dict[float, Frame] = {}
    deadline = time.monotonic() + seconds
    while len(frames) < _SAMPLE_FRAMES and time.monotonic() < deadline:
        if frame := device.new_frame():
            frames[frame.time] = frame
        time.sleep(POLL_SECONDS)
    return list(frames.values())


def _judge(frames: list[Frame]) -> Check:
    if len(frames) < 2:
        remedy = (
            "enable the Kinect's microphone in Windows, let Remote Desktop play audio on the remote "
            "computer, and check that the graphics card has DirectX 11"
        )
        return Check("Frames", False, "the Kinect sends no body frames", remedy)
    rate = (len(frames) - 1) / abs(frames[-1].time - frames[0].time)
    if rate < _SLOWEST_USABLE_RATE:
        remedy = (
            "give the Kinect a USB 3 controller of its own, and close programs that load the graphics card"
        )
        return Check("Frames", False, f"only {rate:.0f} frames a second arrive", remedy)
    bodies = max(len(frame.skeletons) for frame in frames)
    return Check("Frames", True, f"{rate:.0f} frames a second; bodies in view: {bodies}")
