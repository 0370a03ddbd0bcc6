"""What sites of several sizes need, worked out from the live benchmark's figures."""

from collections.abc import Sequence

from benchmarks.pages import markdown
from benchmarks.report import Row

FPS, PASS_SECONDS = 30, 3
# Sensors, and passes in a day before each.
SITES = {"A door": (1, 500), "A building": (16, 1000), "A campus": (200, 1000), "A busy campus": (200, 5000)}


def sizing_table(live: Sequence[Row]) -> str:
    microseconds, kilobytes = (
        next(row.value for row in live if row.work.startswith(start))
        for start in ("Server CPU per live frame", f"Disk for {PASS_SECONDS} s")
    )
    rows = (
        [
            name,
            str(sensors),
            f"{passes:,}",
            f"{passes * PASS_SECONDS / 86400:.1%}",
            f"{sensors * FPS * microseconds / 1e6:.3f}",
            f"{sensors * passes * kilobytes / 1e3:,.0f} MB",
        ]
        for name, (sensors, passes) in SITES.items()
    )
    header = ["Site", "Sensors", "Passes a day at each", "Occupancy", "Cores at the peak", "Disk per day"]
    return markdown(header, rows)
