"""Runs tests with each site on PostgreSQL: `python -m tests.on_postgres [pytest's arguments]`.

With no test named, it runs every folder whose tests use the service.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import running_postgres

# The browser's tests are slow and ask nothing new of the database, and operations/ starts its own.
_LEFT_OUT = {"support", "dashboard", "operations"}


def service_folders():
    using = [file for file in Path(__file__).parent.glob("*/*.py") if "support.server" in file.read_text()]
    return sorted({str(file.parent) for file in using if file.parent.name not in _LEFT_OUT})


def main(arguments):
    if not any(argument.startswith("tests") for argument in arguments):
        arguments += service_folders()
    with running_postgres() as postgres:
        environment = os.environ | {"GAITID_TEST_DATABASE_URL": postgres.url}
        return subprocess.run([sys.executable, "-m", "pytest", *arguments], env=environment).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except pytest.skip.Exception as reason:
        print(f"Skipped: {reason}")
