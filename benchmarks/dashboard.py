"""The live screen with 16 sensors of two walkers each, in Chromium at 1920x1080, drawn in software."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.report import Row
from gaitid_core.skeletons import Skeletons
from tests.support.browser import CHROMIUM, chromium, log_in
from tests.support.doorway import enroll, live_doorway
from tests.support.enrolling import walk_of
from tests.support.server import server_process, wait_until

BUDGET_MS = 1000 / 60

# Times the page's own animation callbacks, which do all of its drawing.
_STOPWATCH = """
window.timings = [];
const request = window.requestAnimationFrame;
window.requestAnimationFrame = (draw) => request((now) => {
  const began = performance.now();
  draw(now);
  window.timings.push([now, performance.now() - began]);
});
"""


def _two_circling(seconds: float) -> Skeletons:
    return Skeletons.concatenate(
        [
            walk_of(person, heading=180 * person, seconds=seconds, radius=1.1, track_id=str(person))
            for person in (0, 1)
        ]
    )


def run(toy: bool) -> list[Row]:
    if not CHROMIUM:
        return []
    tiles, seconds = (2, 2) if toy else (16, 15)
    with ExitStack() as stack:
        server = stack.enter_context(server_process(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        enroll(server, "Ada Byron", 0)
        doorways = [stack.enter_context(live_doorway(server, f"Door {number}")) for number in range(tiles)]
        wait_until(lambda: len(server.api.get("/sensors").json()["items"]) == tiles)
        page = stack.enter_context(chromium()).new_page(viewport={"width": 1920, "height": 1080})
        page.add_init_script(_STOPWATCH)
        log_in(page, server)
        for doorway in doorways:
            doorway.show(_two_circling(seconds + 20))
        page.locator(".tile footer .badge").nth(2 * tiles - 1).wait_for()
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.evaluate("timings.length = 0")
        page.wait_for_timeout(1000 * seconds)
        metrics = {each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]}
        painted, drawing = np.array(page.evaluate("timings")).T

    work = f"Live screen, {tiles} tiles of two walkers"
    slowest = float(np.percentile(drawing, 99))
    return [
        Row(f"{work}: drawing per frame, mean", float(drawing.mean()), "ms"),
        Row(
            f"{work}: drawing per frame, p99", slowest, "ms", target="under 16.7 ms", met=slowest < BUDGET_MS
        ),
        Row(f"{work}: script CPU per frame", 1000 * metrics["ScriptDuration"] / len(painted), "ms"),
        Row(f"{work}: all page-thread CPU per frame", 1000 * metrics["TaskDuration"] / len(painted), "ms"),
        Row(f"{work}: time between frames, mean", float(np.diff(painted).mean()), "ms"),
    ]
