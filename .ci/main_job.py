"""The main job with an installed gaitid and nothing else: enroll simulated people, then name one live."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
from websockets.sync.client import connect

from gaitid_sensors.files import write_csv
from gaitid_sensors.simulator import Walker, walk

GAITID = Path(sys.executable).with_name("gaitid")


def new_token(role):
    return subprocess.check_output([GAITID, "token", "create", role, "--role", role], text=True).strip()


def recording(folder, walker, **options):
    with (folder / "walk.csv").open("w", newline="") as file:
        write_csv(walk(Walker.from_seed(walker), **options).skeletons, file)
    return folder / "walk.csv"


def enroll(api, folder, walker):
    person = {"name": f"Walker {walker}", "lawful_basis": "consent", "simulated": True}
    person_id = api.post("/api/v1/people", json=person).raise_for_status().json()["id"]
    for seed, heading in enumerate((90, 90, 0)):
        files = {"file": recording(folder, walker, heading=heading, seed=seed).read_bytes()}
        api.post(f"/api/v1/people/{person_id}/enrollments", files=files).raise_for_status()
    return person_id


def name_a_walker(folder, address, headers):
    patient = httpx.HTTPTransport(retries=9)  # until the server has claimed its port
    with httpx.Client(base_url=f"http://{address}", headers=headers, timeout=600, transport=patient) as api:
        api.get("/readyz").raise_for_status()
        assert "<script" in api.get("/").raise_for_status().text
        people = [enroll(api, folder, walker) for walker in range(3)]
        api.post("/api/v1/model/fit").raise_for_status()
    replay = [GAITID, "sensor", "replay", recording(folder, 1, seed=100), "--url", f"http://{address}"]
    with connect(f"ws://{address}/api/v1/events", additional_headers=headers, proxy=None) as events:
        subprocess.run(
            [*replay, "--speed=0"], env=os.environ | {"GAITID_TOKEN": new_token("sensor")}, check=True
        )
        deadline = time.monotonic() + 60
        while not (event := json.loads(events.recv(deadline - time.monotonic()))).get("final"):
            pass
    assert (event["decision"], event["person_id"]) == ("match", people[1]), event
    print(f"{GAITID} named the walker.")


def main():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GAITID_DATA_DIR"] = f"{folder}/site"
        headers = {"Authorization": f"Bearer {new_token('operator')}"}
        with subprocess.Popen([GAITID, "serve", f"--port={port}"]) as server:
            try:
                name_a_walker(Path(folder), f"127.0.0.1:{port}", headers)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
