import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def _folder(variable):
    value = os.environ.get(variable)
    if not value or not Path(value).is_dir():
        pytest.skip(f"set {variable} to a folder of real recordings, which may not be redistributed")
    return Path(value)


@pytest.fixture(scope="session")
def real_data():
    """Holds manifest.csv, protocols/ and a folder for each data set."""
    return _folder("GAITID_TEST_DATA")


@pytest.fixture(scope="session")
def real_formats():
    """Holds skeleton files as other people saved them."""
    return _folder("GAITID_TEST_FORMATS")
