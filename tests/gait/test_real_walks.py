"""How many real recordings yield a cycle."""

import csv
from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gaitid_sensors.files import read_manifest, read_recording
from tests.gait.scenes import measured, with_metres

pytestmark = pytest.mark.slow


def test_95_percent_of_gist_s_normal_walks_yield_a_cycle(real_data):
    entries = read_manifest(real_data / "manifest.csv")
    files = [entry.file for entry in entries if entry.file.parent.name == "gist" and entry.gait == "normal"]
    share = np.mean([len(measured(read_recording(file).skeletons).cycles) > 0 for file in files])
    assert share >= 0.95


@pytest.mark.parametrize("protocol", ["kgbd-same-view", "kgbd-cross-view", "kgbd-strangers"])
def test_97_percent_of_kgbd_s_probes_yield_a_cycle_from_a_tilted_sensor(real_data, protocol):
    read = cache(lambda name: read_recording(real_data / name).skeletons)
    with (real_data / "protocols" / f"{protocol}.csv").open(newline="") as file:
        probes = [row for row in csv.DictReader(file) if row["role"] == "probe"]
    random, yields = np.random.default_rng(0), []
    for probe in probes:
        whole = read(probe["file"])
        clip = whole[(whole.times >= float(probe["start"])) & (whole.times <= float(probe["end"]))]
        tilt = Rotation.from_euler("x", random.uniform(-10, 10), degrees=True).as_matrix()
        yields.append(len(measured(with_metres(clip, clip.metres() @ tilt)).cycles) > 0)
    assert np.mean(yields) >= 0.97
