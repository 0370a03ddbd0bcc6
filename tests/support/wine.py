"""Windows Python under Wine, as .ci/install-wine sets it up, and scripts for the fake Kinect that it runs."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run_on_windows(script, given, *arguments, **variables):
    """What a script in tests/kinect prints for this input. Skips the test without Wine, except in CI."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = Path(os.environ.get("GAITID_TEST_WINE") or cache / "gaitid-wine")
    if not (shutil.which("wine") and (home / "installed").exists()):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Windows Python under Wine is absent: .ci/install-wine sets it up")
    sources = [home / "site-packages", ROOT / "core", ROOT / "sensors", ROOT / "service"]
    environment = {
        **os.environ,
        **variables,
        "WINEPREFIX": str(home / "prefix"),
        "WINEDEBUG": "-all",
        # NumPy 2 calls functions that Wine 8's own C runtime lacks.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
        "WINEPATH": f"Z:{home}/python/Library/bin",
        "PYTHONPATH": ";".join(f"Z:{folder}" for folder in sources),
    }
    command = ["wine", home / "python/python.exe", ROOT / "tests/kinect" / script, *arguments]
    result = subprocess.run(
        command, input=json.dumps(given), env=environment, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 0, result.stderr
    assert "Traceback" not in result.stderr
    return result.stdout


def script_of(frames):
    """Bodies change slots from frame to frame, as they may on a real sensor."""
    script = []
    for number, frame in enumerate(frames):
        skeletons, slots = frame.skeletons, [None] * 6
        for index, row in enumerate(skeletons.rows):
            joints = [
                (*(mm / 1000).tolist(), int(state))
                for mm, state in zip(row["joints"], row["states"], strict=True)
            ]
            track_id = int(skeletons.track_ids[row["track"]])
            slots[(index + number // 7) % 6] = {
                "id": track_id,
                "edges": int(row["clipped_edges"]),
                "joints": joints,
            }
        floor = skeletons.rows["floor"][0].tolist() if len(skeletons) else [0, 0, 0, 0]
        script.append({"ticks": round(frame.time * 1e7), "floor": floor, "bodies": slots})
    return script
