from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaitid_core.errors import GaitidError
from gaitid_service.people.roster_file import read_roster

CLEAN = (
    'name,external_id,tags,lawful_basis,expires_at\nZoë Li,007,"night,staff",legal-obligation,2090-07-31\n'
)


def send(api, text, **params):
    return api.post("/people/import", params=params, files={"file": text.encode()})


def counts(reply):
    return tuple(reply.raise_for_status().json()[key] for key in ("created", "updated", "unchanged"))


def test_importing_again_updates_by_external_id_and_adds_nobody_twice(api):
    roster = "name,external_id,tags\nAda Byron,E1,staff\nAlan Turing,E2,\nNo Badge,,\n"
    assert counts(send(api, roster, lawful_basis="contract")) == (3, 0, 0)
    assert counts(send(api, roster, lawful_basis="contract")) == (0, 0, 3)
    assert counts(send(api, "Badge;Name;Left\ne1;Ada King;\nE2;;Yes\n")) == (0, 2, 0)
    people = {each["name"]: each for each in api.get("/people").json()["items"]}
    assert list(people) == ["Ada King", "Alan Turing", "No Badge"]
    assert (people["Ada King"]["tags"], people["Ada King"]["lawful_basis"]) == (["staff"], "contract")
    assert people["Alan Turing"]["status"] == "left"
    namesake = send(api, "name,id\nAda King,E3\n", lawful_basis="consent")
    assert counts(namesake) == (1, 0, 0)
    assert "second person" in namesake.json()["warnings"][0]


def test_a_column_that_was_not_read_is_named(api):
    reply = send(api, "Name;Leaves on;Badge;\nSean O\u2019Brien;2090-01-31;S1;\n", lawful_basis="consent")
    assert reply.json()["warnings"] == ["These columns were not read: Leaves on."]
    assert api.get("/people", params={"q": "o'brien"}).json()["total"] == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Bo,X2,consent,01/02/2090", "line 3: the expiry '01/02/2090' can be read in more than one way"),
        ("Bo,X2,consent,31/01/90", "more than one way"),
        ("Bo,X2,consent,May 2090", "more than one way"),
        ("Bo,X2,consent,soon", "not a date"),
        ("Bo,X2,whim,", "line 3: lawful_basis"),
        ("Bo,X2,,", "line 3 has no lawful basis"),
        ("Bo,x1,consent,", "lines 2 and 3"),
        ("---,,consent,", "line 3: '---' is not a name"),
        (",X2,consent,", "line 3 has no name"),
    ],
)
def test_one_bad_line_is_named_and_nothing_is_imported(api, row, cause):
    reply = send(api, f"name,external_id,lawful_basis,expires\nGood,X1,consent,\n{row}\n")
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
    assert api.get("/people", params={"q": "Good"}).json()["total"] == 0


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffStaff\r\n\r\nFULL NAME;Employee ID;Tags;Lawful Basis;Expiry\r\n"
        "Zoë  Li;007;Staff, Night;Legal obligation;31.07.2090\r\n;;;;\r\n",
        "Surname\tFirst name\tID\tTags\tlegal basis\tValid until\n"
        "Li\tZoë\t007\tnight;staff\tlegal_obligation\t7/31/2090",
        "Name,Given name,Badge,Tags,lawful_basis,expires\n"
        "Li,Zoë,007,night|staff,legal-obligation,31 Jul 2090",
        CLEAN.replace("2090-07-31", "2090/07/31 00:00:00"),
    ],
)
def test_a_roster_as_people_save_it_reads_as_a_clean_one(saved):
    zone = ZoneInfo("Europe/Lisbon")
    (row,) = read_roster(saved.encode(), zone).values()
    assert [row] == list(read_roster(CLEAN.encode(), zone).values())
    assert row.expires_at == datetime(2090, 8, 1, tzinfo=zone).timestamp()


@pytest.mark.parametrize(("telling", "month"), [("25/12/2090", 2), ("12/25/2090", 1)])
def test_one_date_that_leaves_no_doubt_settles_its_column(telling, month):
    rows = read_roster(f"name,expires\nAda,01/02/2090\nBo,{telling}\nCy,2090-03-04".encode(), UTC)
    assert [datetime.fromtimestamp(row.expires_at - 1, UTC).month for row in rows.values()] == [month, 12, 3]


@given(st.text('0123456789/-.: TZ+,"\nmay', max_size=24))
def test_any_expiry_is_read_or_refused_with_our_own_error(text):
    try:
        rows = read_roster(f"name,expires\nAda,{text}".encode(), UTC)
    except GaitidError as error:
        assert "line" in str(error)
    else:
        assert rows[2].name == "Ada"
