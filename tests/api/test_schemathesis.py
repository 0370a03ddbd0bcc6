"""Requests generated from our own OpenAPI document must never cause a server error."""

import os
import subprocess
import sys

import pytest

from tests.support.enrolling import enroll_walker
from tests.support.server import running_server
from tests.support.streaming import stream, walking


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("site")) as running:
        yield running


def test_every_operation_is_described(server):
    document = server.api.get(f"{server.url}/openapi.json").json()
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    lacking = [
        each["operationId"] for each in operations if not (each.get("description") and each.get("tags"))
    ]
    assert lacking == []
    assert document["paths"]["/api/v1/users"]["get"]["x-roles"] == ["admin"]
    assert document["x-websockets"]["/api/v1/ingest"]["x-roles"] == ["sensor"]


@pytest.mark.slow
def test_generated_requests_cause_no_server_error(server, tmp_path):
    enroll_walker(server.api, 1)
    (sighting,) = stream(server, "door", walking(1))
    real = {
        "sighting_id": sighting["id"],
        "session_id": sighting["session_id"],
        "sensor_id": sighting["sensor_id"],
    }
    lines = [f'"path.{name}" = "{value}"' for name, value in real.items()]
    (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))
    options = {
        "--header": f"Authorization: Bearer {server.token()}",
        "--checks": "not_a_server_error,response_schema_conformance,content_type_conformance",
        "--phases": "coverage,fuzzing",
        "--max-examples": "10",
        "--seed": "1",
        "--generation-database": "none",
        "--exclude-operation-id": "revoke_token",  # it would find the token that it is using
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", "--no-color"]
    run = subprocess.run(
        command + [word for option in options.items() for word in option],
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-20_000:] + run.stderr
