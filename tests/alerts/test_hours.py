from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaitid_service.alerts.hours import Hours, within

LISBON = ZoneInfo("Europe/Lisbon")
FRIDAY_NIGHT = [Hours(days=[4], start="18:00", end="07:00")]


@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        ("2026-01-02T17:59Z", False),
        ("2026-01-02T18:00Z", True),
        ("2026-01-03T06:59Z", True),
        ("2026-01-03T07:00Z", False),
        ("2026-01-02T06:00Z", False),  # Friday's morning belongs to Thursday's night
        ("2026-07-03T17:00Z", True),  # summer time
        ("2026-07-04T06:00Z", False),
    ],
)
def test_a_night_runs_past_midnight_on_the_wall_clock(moment, expected):
    assert within(FRIDAY_NIGHT, datetime.fromisoformat(moment).timestamp(), LISBON) == expected


@given(st.integers(0, 6), st.integers(0, 23), st.integers(0, 24))
def test_hours_cover_as_much_of_a_week_as_they_last(day, start, end):
    hours = [Hours(days=[day], start=f"{start:02}:00", end=f"{end:02}:00")]
    covered = sum(within(hours, hour * 3600, UTC) for hour in range(7 * 24))
    assert covered == ((end - start) % 24 or 24)
