"""What can be checked of docker/ and deploy/ with no container engine, cluster or Windows."""

import re
import shutil
import socket
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from gaitid.settings_page import settings_page
from gaitid_core.results import Method
from gaitid_sensors.agent import Agent
from gaitid_sensors.frames import frames_of
from tests.support.enrolling import enroll_walker, identify_walker
from tests.support.programs import Program, find_program
from tests.support.server import free_port, next_event, running_server, server_process, wait_until
from tests.support.streaming import sightings, stream, walking

ROOT = Path(__file__).parents[2]


def test_deployment_files_and_their_page_name_only_settings_that_exist():
    files = [ROOT / "docs/operations.md", *ROOT.glob("docker/*"), *ROOT.glob("deploy/*/*")]
    named = {name for file in files for name in re.findall(r"GAITID_[A-Z_]*[A-Z]\b", file.read_text())}
    assert named and named <= set(re.findall(r"GAITID_\w+", settings_page()))


def test_systemd_accepts_the_units(tmp_path):
    for unit in ROOT.glob("deploy/systemd/*"):
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/gaitid/bin/gaitid", sys.executable))
    verify = [find_program("systemd-analyze", "systemd"), "verify", *tmp_path.iterdir()]
    result = subprocess.run(verify, capture_output=True, text=True)
    assert result.returncode == 0 and "gaitid" not in result.stderr, result.stderr


@pytest.mark.slow
def test_kernels_compiled_as_in_the_image_are_all_that_the_service_needs(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    entry = shutil.copy(ROOT / "docker/with-kernels", tmp_path / "bin")
    build = re.search(r'with-kernels python -c "(.*)"', (ROOT / "docker/Dockerfile").read_text())[1]
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))
    subprocess.run([entry, sys.executable, "-c", build], check=True)

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "scratch"))
    for line in subprocess.check_output([entry, "env", "-0"], text=True).split("\0"):
        if line.startswith("NUMBA_"):
            monkeypatch.setenv(*line.split("=", 1))
    with server_process(tmp_path / "site") as server:
        for walker in range(4):
            enroll_walker(server.api, walker)
        server.api.post("/model/fit").raise_for_status()
        for method in Method:
            assert identify_walker(server.api, 1, method=method.value)["candidates"]
        assert stream(server, "door", walking(1))
    built, used = (
        {path.name for path in (tmp_path / each).rglob("*.nbc")} for each in ("kernels", "scratch")
    )
    assert built and used == built


@pytest.mark.slow
def test_sensors_and_browsers_get_through_the_proxy_while_a_replica_is_down(tmp_path):
    caddy, port = find_program("caddy", "caddy"), free_port()
    url, authority = f"https://127.0.0.1:{port}", tmp_path / "caddy/pki/authorities/local/root.crt"
    local = "admin off\ndefault_bind 127.0.0.1\nauto_https disable_redirects"
    caddyfile = (ROOT / "docker/Caddyfile").read_text().replace("admin off", local)
    (tmp_path / "Caddyfile").write_text(caddyfile.replace("\n{$SITE_NAME} {", f"\n{url} {{"))
    with running_server(tmp_path / "site") as server, socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        environment = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
        environment |= {
            "SITE_NAME": "127.0.0.1",
            "REPLICAS": f"127.0.0.1:{down.getsockname()[1]} {server.url}",
        }
        with Program([caddy, "run"], port, url, cwd=tmp_path, env=environment):
            wait_until(lambda: list(tmp_path.glob("caddy/certificates/**/*.json")))
            with Agent([url], server.token("sensor", "door"), ca_file=authority, patience=30) as agent:
                agent.stream(frames_of(walking(1)))
                agent.drain()
            assert len(sightings(server, "door")) == 1

            login = {"name": "guard", "password": "a long enough password"}
            server.api.post("/users", json={**login, "role": "operator"}).raise_for_status()
            trust = ssl.create_default_context(cafile=authority)
            reply = httpx.post(
                f"{url}/api/v1/auth/login", json=login, headers={"Origin": url}, verify=trust, trust_env=False
            )
            cookie, *attributes = reply.raise_for_status().headers["set-cookie"].split("; ")
            assert "Secure" in attributes
            address = f"wss://127.0.0.1:{port}/api/v1/events"
            with connect(
                address, ssl=trust, origin=url, additional_headers={"Cookie": cookie}, proxy=None
            ) as events:
                next_event(events, type="heartbeat")
