"""Run by Windows Python: the `gaitid` command, with Ctrl+C once the fake Kinect has played its script."""

import json
import signal
import sys
import threading
import time

from fake_kinect import FakeRuntime

from gaitid.cli import main


def interrupt_at_the_end():
    while runtime.openings or runtime.script:
        time.sleep(0.05)
    time.sleep(0.5)
    signal.raise_signal(signal.SIGINT)


runtime = FakeRuntime()
runtime.install()
runtime.play([json.load(sys.stdin)])
threading.Thread(target=interrupt_at_the_end, daemon=True).start()
try:
    main()
finally:
    print(json.dumps(runtime.report()))
