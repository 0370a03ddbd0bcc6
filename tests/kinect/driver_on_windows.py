"""Run by Windows Python: plays each scenario on standard input to the real driver, and prints the outcome."""

import dataclasses
import io
import json
import logging
import sys
import threading
import time

from fake_kinect import FakeRuntime

from gaitid_sensors.files import write_csv
from gaitid_sensors.kinect import diagnose, kinect_frames


def stream(frame_count):
    stop, frames, text, log = threading.Event(), [], io.StringIO(), io.StringIO()
    logging.basicConfig(stream=log, force=True)
    for frame in kinect_frames(stop, silence_seconds=0.4):
        write_csv(frame.skeletons, text, header=not frames)
        frames.append((frame.time, len(frame.skeletons), frame.lost_before))
        if len(frames) == 1:
            time.sleep(0.3)  # a consumer that stalls
        if len(frames) == frame_count:
            stop.set()
    return {"frames": frames, "csv": text.getvalue(), "log": log.getvalue()}


def doctor():
    return {"checks": [dataclasses.asdict(check) for check in diagnose(seconds=1.5)]}


def main():
    outcomes = {"no-runtime": doctor()}
    runtime = FakeRuntime()
    runtime.install()
    for name, scenario in json.load(sys.stdin).items():
        runtime.play(scenario["openings"])
        outcome = stream(scenario["frames"]) if "frames" in scenario else doctor()
        outcomes[name] = outcome | runtime.report()
    json.dump(outcomes, sys.stdout)


main()
