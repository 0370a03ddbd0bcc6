import subprocess
import sys

import pytest
from typer.testing import CliRunner

from gaitid.cli import app
from tests.support.server import free_port


@pytest.fixture
def gaitid(server):
    def run(*arguments, password=None):
        environment = {"GAITID_DATABASE_URL": server.site.settings.database_url}
        return CliRunner().invoke(
            app, [*arguments, "--data-dir", str(server.data_dir)], password, environment
        )

    return run


def test_tokens_made_and_revoked_by_command_apply_to_a_running_server(server, gaitid):
    (token,) = gaitid("token", "create", "by command", "--role", "auditor").stdout.splitlines()
    headers = {"Authorization": f"Bearer {token}"}
    assert server.client(None).get("/audit", headers=headers).status_code == 200
    (line,) = [line for line in gaitid("token", "list").stdout.splitlines() if line.endswith("by command")]
    assert gaitid("token", "revoke", line.split()[0]).exit_code == 0
    assert server.client(None).get("/audit", headers=headers).status_code == 401


def test_users_by_command(server, gaitid):
    def login_status(password):
        return server.new_client().post("/auth/login", json={"name": "kim", "password": password}).status_code

    assert "12" in str(gaitid("user", "create", "kim", "--role", "operator", password="short\n").exception)
    assert gaitid("user", "create", "kim", "--role", "operator", password="the first phrase\n").exit_code == 0
    assert gaitid("user", "reset-password", "Kim", password="the second phrase\n").exit_code == 0
    assert (login_status("the first phrase"), login_status("the second phrase")) == (401, 200)
    gaitid("user", "disable", "kim")
    assert "disabled  kim" in gaitid("user", "list").stdout
    gaitid("user", "enable", "kim")
    assert "enabled   kim" in gaitid("user", "list").stdout
    assert "no user called kit" in str(gaitid("user", "reset-password", "kit").exception)


def test_help_loads_no_heavy_library():
    heavy = "{'numpy', 'pydantic', 'sqlalchemy', 'rich', 'httpx'} & set(sys.modules)"
    code = (
        f"import sys; from gaitid.cli import app; app(['--help'], standalone_mode=False); assert not {heavy}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_mistyped_folder_is_not_verified_as_an_empty_log(tmp_path):
    result = CliRunner().invoke(app, ["audit", "verify", "--data-dir", str(tmp_path / "typo")])
    assert "no database" in str(result.exception)
    assert not (tmp_path / "typo").exists()


def test_a_token_made_in_a_mistyped_folder_is_said_to_be_for_a_new_site(tmp_path):
    command = ["token", "create", "door", "--role", "sensor", "--data-dir", str(tmp_path / "typo")]
    first, second = (CliRunner().invoke(app, command) for _ in range(2))
    assert len(first.stdout.splitlines()) == 1
    assert ("new site" in first.stderr, second.stderr) == (True, "")


@pytest.mark.slow
def test_a_new_site_says_how_to_create_the_first_user(tmp_path):
    command = [
        sys.executable,
        "-m",
        "gaitid",
        "serve",
        "--data-dir",
        tmp_path / "new",
        "--port",
        str(free_port()),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = process.stdout.readline() + process.stdout.readline()
        finally:
            process.terminate()
    assert "gaitid user create NAME --role admin --data-dir" in printed
