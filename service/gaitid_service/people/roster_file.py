"""Reads a roster as a personnel system or a spreadsheet saves it."""

import re
from datetime import MAXYEAR, datetime, time, timedelta, tzinfo
from typing import Any

from dateutil import parser as dates
from pydantic import ValidationError

from gaitid_sensors.files.sources import load
from gaitid_sensors.files.tables import MAX_TABLE_BYTES, column_key, find_header, read_table
from gaitid_service.people.schemas import PersonUpdate
from gaitid_service.problems import Invalid, TooLarge
from gaitid_service.schemas import describe_fault

MAX_ROWS = 50_000
_MOST_LISTED = 20
_SPELLINGS = {
    "name": ("full name", "display name", "employee name", "person"),
    "first_name": ("given name", "forename"),
    "last_name": ("family name", "surname"),
    "external_id": ("id", "employee id", "employee number", "staff id", "badge", "badge id", "badge number"),
    "tags": ("tag", "groups"),
    "lawful_basis": ("legal basis",),
    "expires_at": ("expires", "expiry", "expiry date", "valid until"),
    "left": ("has left",),
}
_ALIASES = {spelling: column for column, others in _SPELLINGS.items() for spelling in (column, *others)}


def read_roster(data: bytes, zone: tzinfo) -> dict[int, PersonUpdate]:
    """What each line says about a person. An empty cell says nothing."""
    rows = read_table(data, (), tuple(_SPELLINGS), aliases=_ALIASES)
    if not rows:
        raise Invalid("the roster lists nobody")
    if len(rows) > MAX_ROWS:
        raise TooLarge(f"the roster has more than {MAX_ROWS:,} rows: import it in parts")
    day_first = _day_first([row.cells.get("expires_at", "") for row in rows])
    roster = {}
    for row in rows:
        try:
            roster[row.line] = PersonUpdate.model_validate(_fields(row.cells, zone, day_first))
        except ValidationError as error:
            fault = error.errors()[0]
            raise Invalid(f"line {row.line}: {describe_fault(fault, fault['loc'][:1])}") from None
        except ValueError as error:
            raise Invalid(f"line {row.line}: {error}") from None
    return roster


def unread_columns(data: bytes) -> list[str]:
    """An id or an expiry under a heading that is not known must not be dropped without a word."""
    known = {column_key(spelling): column for spelling, column in _ALIASES.items()}
    header = find_header(load(data, MAX_TABLE_BYTES), known)
    names = (name.strip()[:40] for name in (header.names if header else ()) if column_key(name) not in known)
    return list(filter(None, names))[:_MOST_LISTED]


def _fields(cells: dict[str, str], zone: tzinfo, day_first: bool | None) -> dict[str, Any]:
    fields: dict[str, Any] = {column: " ".join(cell.split()) for column, cell in cells.items() if cell}
    if parts := [fields.pop(column) for column in ("first_name", "last_name") if column in fields]:
        # Beside a column of first names, "name" holds the family name.
        family_name = "last_name" not in cells and "name" in fields and parts[0] not in fields["name"].split()
        fields["name"] = (
            f"{parts[0]} {fields['name']}" if family_name else fields.get("name", " ".join(parts))
        )
    if "name" in fields and not any(map(str.isalnum, fields["name"])):
        raise ValueError(f"{fields['name'][:40]!r} is not a name")
    if "tags" in fields:
        fields["tags"] = [tag for tag in re.split(r"[,;|\n]", cells["tags"]) if tag.strip()]
    if "lawful_basis" in fields:
        fields["lawful_basis"] = re.sub(r"[ _]", "-", fields["lawful_basis"].lower())
    if "expires_at" in fields:
        fields["expires_at"] = _expiry(fields["expires_at"], zone, day_first)
    return fields


def _day_first(column: list[str]) -> bool | None:
    """Whether dates such as 01/02/2030 begin with the day, if others in their column prove it."""
    pairs = [match.groups() for text in column if (match := re.match(r"(\d\d?)[./-](\d\d?)[./-]", text))]
    days_lead, months_lead = (any(int(pair[place]) > 12 for pair in pairs) for place in (0, 1))
    return None if days_lead == months_lead else days_lead


def _expiry(text: str, zone: tzinfo, day_first: bool | None) -> float:
    """A date alone, or with the 00:00 that spreadsheets add, lasts to the end of that day at the site."""
    if re.match(r"\d{4}", text):
        day_first = False
    try:
        # A date is beyond doubt if opposite assumptions about its order and its missing parts agree.
        moment = dates.parse(text, default=datetime(2000, 1, 1, tzinfo=zone), dayfirst=day_first is True)
        other = dates.parse(text, default=datetime(2004, 3, 3, tzinfo=zone), dayfirst=day_first is not False)
    except (ValueError, OverflowError):
        raise ValueError(f"the expiry {text[:40]!r} is not a date: write it as 2030-01-31") from None
    if moment != other or str(moment.year) not in text:
        raise ValueError(f"the expiry {text[:40]!r} can be read in more than one way: write it as 2030-01-31")
    whole_day = moment.time() == time() and moment.tzinfo is zone and moment.year < MAXYEAR
    return (moment + timedelta(days=whole_day)).timestamp()
