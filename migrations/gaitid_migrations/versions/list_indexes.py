"""Indexes that answer a list with several filters without reading the rows that it skips."""

from alembic import op

revision = "0002"
down_revision = "0001"

_DROPPED = (
    ("sightings", "sensor_id", "start", "id", "decision", "review"),
    ("alerts", "sensor_id", "time", "id"),
    ("alerts", "kind", "time", "id"),
    ("alerts", "acknowledged_at", "time", "id"),
)
_CREATED = (
    ("sightings", "sensor_id", "start", "id", "review"),
    ("sightings", "sensor_id", "decision", "start", "id", "review"),
    ("alerts", "sensor_id", "time", "id", "kind", "acknowledged_at"),
    ("alerts", "kind", "time", "id", "acknowledged_at"),
    ("alerts", "acknowledged_at", "time", "id", "kind", "sensor_id"),
)


def upgrade() -> None:
    for table, *columns in _DROPPED:
        op.drop_index("_".join(("ix", table, *columns)), table)
    for table, *columns in _CREATED:
        op.create_index("_".join(("ix", table, *columns)), table, columns)
