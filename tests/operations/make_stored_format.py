"""Saves a small simulated site as this version stores it: `python -m tests.operations.make_stored_format`.

Run it for each release, and commit the new file. Never remake the file of a version that was released.
"""

import base64
import hashlib
import io
import json
import socket
import tempfile
import time
import zipfile
from importlib.metadata import version
from pathlib import Path

from PIL import Image

from gaitid_sensors.agent import Agent
from gaitid_sensors.frames import frames_of
from gaitid_service.access.principals import COMMAND_LINE
from gaitid_service.backup.archive import back_up
from tests.support.enrolling import add_person, enroll_walker, upload
from tests.support.server import running_server
from tests.support.streaming import sensor_named, stored_rows, stream, together, walking

FOLDER = Path(__file__).parent / "stored_formats"
LOGIN = {"name": "guard", "password": "only for this simulated site"}


def fill(server):
    def send(method, path, **options):
        return server.api.request(method, path, **options).raise_for_status()

    named = enroll_walker(server.api, 1, "Zoë Simulated", tags=["staff"], external_id="E1", simulated=True)
    enroll_walker(server.api, 2, simulated=True)
    send("POST", f"/people/{named}/merge", json={"duplicate_id": add_person(server.api)})
    send("DELETE", f"/people/{add_person(server.api)}")
    Image.new("RGB", (16, 16), "teal").save(photo := io.BytesIO(), "PNG")
    send("PUT", f"/people/{named}/photo", files={"file": photo.getvalue()})
    send("POST", "/model/fit")
    send("POST", "/users", json={**LOGIN, "role": "operator"})
    send("POST", "/alert-rules", json={"name": "Anyone", "kind": "presence"})
    first, _ = stream(server, "door", together(walking(1), walking(3, 4, "2")))
    review = {"verdict": "reassigned", "person_id": named, "note": "Seen at the desk"}
    if first["person_id"] == named:
        review |= {"verdict": "confirmed", "person_id": None}
    send("POST", f"/sightings/{first['id']}/reviews", json=review)
    alert = send("GET", "/alerts").json()["items"][0]
    send("POST", f"/alerts/{alert['id']}/acknowledge", json={"note": "Expected"})
    hold = {
        "sensor_id": sensor_named(server, "door")["id"],
        "start": time.time() - 60,
        "end": time.time() + 60,
    }
    send("POST", "/holds", json={**hold, "reason": "An inquiry"})
    send("POST", "/replay/imports", files=upload(walking(2)))
    return named


def answers(server, person_id):
    """What a later version must still answer. Whatever depends on its model or the clock is left out."""

    def items(path, *fields):
        found = server.api.get(path).raise_for_status().json()["items"]
        return [{field: item[field] for field in ("id", *fields)} for item in found]

    sightings = items(
        "/sightings", "sensor", "start", "end", "decision", "identity_name", "candidates", "review"
    )
    return {
        "people": items("/people", "name", "external_id", "tags", "has_photo", "enrollments"),
        "sightings": sightings,
        "reviews": [
            [review["note"] for review in server.api.get(f"/sightings/{each['id']}").json()["reviews"]]
            for each in sightings
        ],
        "rules": items("/alert-rules", "name", "kind"),
        "alerts": items("/alerts", "rule_name", "passes", "note"),
        "holds": items("/holds", "reason"),
        "erasures": items("/erasures", "person_id"),
        "imports": items("/replay/imports", "passes"),
        "photo": base64.b64encode(server.api.get(f"/people/{person_id}/photo").content).decode(),
        "frames": hashlib.sha256(repr(stored_rows(server, "door")).encode()).hexdigest(),
    }


def main():
    # A port that never answers, so that messages stay in the outbox and frames in the spool.
    with tempfile.TemporaryDirectory() as name, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        folder, nowhere = Path(name), f"http://127.0.0.1:{closed.getsockname()[1]}"
        webhooks = {"desk": {"url": nowhere, "secret": base64.b64encode(bytes(32)).decode()}}
        with running_server(folder, database_url=None, refit_delay_seconds=3600, webhooks=webhooks) as server:
            person_id, token, spooled = fill(server), server.token("sensor", "yard"), walking(1, seed=60)
            facts = {"person_id": person_id, "sensor_token": token, "spooled_rows": len(spooled)}
            (folder / "facts.json").write_text(json.dumps({**facts, "answers": answers(server, person_id)}))
            back_up(server.site, COMMAND_LINE, folder / "backup.zip")
        with Agent([nowhere], token, spool_dir=folder / "spool", simulated=True) as agent:
            agent.stream(frames_of(spooled))
        with zipfile.ZipFile(FOLDER / f"{version('gaitid')}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for member in ("backup.zip", "gaitid.key", "ledger.jsonl", "spool/spool.db", "facts.json"):
                archive.write(folder / member, member)


if __name__ == "__main__":
    main()
