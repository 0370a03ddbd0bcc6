import pytest
from sqlalchemy import text
from typer.testing import CliRunner

from gaitid.cli import app
from gaitid_service.access.principals import SYSTEM
from gaitid_service.audit.chain import BrokenChain, audit_read, verify
from tests.support.enrolling import add_person
from tests.support.server import offline_site


@pytest.fixture
def site(tmp_path):
    with offline_site(tmp_path) as opened:
        for number in range(5):
            audit_read(opened, SYSTEM, "test", str(number), share=number / 3, ids=("é", None))
        yield opened


def tamper(site, *statements):
    with site.db.write() as session:
        for statement in statements:
            session.execute(text(statement))


@pytest.mark.parametrize(
    ("statement", "finding"),
    [
        ("UPDATE audit_entries SET subject_id = 'x' WHERE number = 3", "entry 3 .* edited"),
        ("UPDATE audit_entries SET time = time + 1 WHERE number = 5", "entry 5 .* edited"),
        ("UPDATE audit_entries SET details = '{}' WHERE number = 1", "entry 1 .* edited"),
        ("DELETE FROM audit_entries WHERE number = 1", "entry 1 .* removed"),
        ("DELETE FROM audit_entries WHERE number = 4", "entry 4 .* removed"),
        ("DELETE FROM audit_entries WHERE number = 5", "cut off"),
    ],
)
def test_tampering_is_found(site, statement, finding):
    assert verify(site).number == 5
    tamper(site, statement)
    with pytest.raises(BrokenChain, match=finding):
        verify(site)


def test_a_tail_cut_off_with_care_is_found_from_an_earlier_head(site):
    def run(*options):
        arguments = ["audit", "verify", "--data-dir", str(site.settings.data_dir), *options]
        return CliRunner().invoke(app, arguments, env={"GAITID_DATABASE_URL": site.settings.database_url})

    head = run().stdout.split()[-1]
    audit_read(site, SYSTEM, "later")
    assert run("--head", head).exit_code == 0
    tamper(site, "DELETE FROM audit_entries WHERE number > 3", "UPDATE counters SET value = 3")
    for _ in range(3):
        audit_read(site, SYSTEM, "cover")
    assert run().exit_code == 0
    assert "cut off" in str(run("--head", head).exception)


def test_the_log_says_who_did_what_by_id_alone(server):
    operator = server.client("operator")
    person_id = add_person(operator, "Grace Hopper", external_id="B-1906")
    operator.patch(f"/people/{person_id}", json={"name": "Grace Murray"})
    operator.get("/people", params={"q": "murray"})
    reply = server.client("auditor").get("/audit", params={"limit": 3, "action": "person"})
    search, change, creation = reply.json()["items"]
    assert (creation["action"], creation["subject_id"]) == ("person.create", person_id)
    assert (change["actor_name"], change["details"]) == ("operator", {"fields": ["name"]})
    assert search["details"]["found"] == [person_id]
    assert not any(word in reply.text.lower() for word in ("grace", "murray", "b-1906"))
    assert server.api.get("/audit/verify").json()["intact"]
