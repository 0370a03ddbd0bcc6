"""Other tests take the simulator's ground truth on trust, so it is checked against the skeletons here."""

import numpy as np
import pytest
from scipy.signal import find_peaks

from gaitid_core.contexts import angle_between
from gaitid_core.joints import Joint, JointState, SensorModel
from gaitid_sensors.files import read_manifest, read_recording
from gaitid_sensors.simulator import Mount, Walker, walk

ADA = Walker.from_seed(1)
BONES = [
    (Joint.SpineBase, Joint.SpineMid),
    (Joint.SpineMid, Joint.Neck),
    (Joint.Neck, Joint.Head),
    (Joint.ShoulderLeft, Joint.ShoulderRight),
    (Joint.ShoulderLeft, Joint.ElbowLeft),
    (Joint.ElbowLeft, Joint.WristLeft),
    (Joint.HipLeft, Joint.HipRight),
    (Joint.HipLeft, Joint.KneeLeft),
    (Joint.KneeLeft, Joint.AnkleLeft),
]


def distance(skeletons, first, second):
    metres = skeletons.metres()
    return np.linalg.norm(metres[:, first] - metres[:, second], axis=1)


def bones(skeletons):
    return np.array([np.nanmedian(distance(skeletons, *bone)) for bone in BONES])


def test_the_seeds_alone_decide_the_walk():
    rows = walk(ADA, seed=5).skeletons.rows.tobytes()
    assert rows == walk(Walker.from_seed(1), seed=5).skeletons.rows.tobytes()
    assert rows != walk(ADA, seed=6).skeletons.rows.tobytes()


def test_people_differ_more_than_their_walks_do():
    lengths = np.array(
        [[bones(walk(Walker.from_seed(n), seed=k).skeletons) for k in range(3)] for n in range(20)]
    )
    assert (lengths.mean(axis=1).std(axis=0) > 2 * lengths.std(axis=1).mean(axis=0)).all()


@pytest.mark.parametrize(
    "options", [{}, {"heading": -120}, {"radius": -1.5}, {"limp": 1}, {"pauses": [(0, 1), (4, 6)]}], ids=str
)
def test_step_times_are_when_the_ankles_are_farthest_apart(options):
    result = walk(ADA, seconds=9, fps=100, start=50, noise=0, **options)
    apart = distance(result.skeletons, Joint.AnkleLeft, Joint.AnkleRight)
    peaks = result.skeletons.times[find_peaks(apart, prominence=0.05)[0]]
    inner = [times[(times > 50.4) & (times < 58.6)] for times in (peaks, result.step_times)]
    assert len(inner[1]) >= 8
    np.testing.assert_allclose(*inner, atol=0.03)


@pytest.mark.parametrize("radius", [None, 1.5])
def test_one_foot_is_always_planted(radius):
    metres = walk(ADA, 90, 2.5, fps=100, radius=radius, noise=0).skeletons.metres()
    moved = np.abs(
        np.diff(metres[:, [[Joint.AnkleLeft, Joint.FootLeft], [Joint.AnkleRight, Joint.FootRight]]], axis=0)
    )
    assert (moved.max(axis=(2, 3)).min(axis=1) == 0).all()


@pytest.mark.parametrize(("heading", "radius"), [(0, None), (90, None), (180, None), (-45, None), (30, 1.5)])
def test_headings_are_the_direction_of_travel(heading, radius):
    result = walk(ADA, heading, 5, radius=radius, noise=0)
    pelvis = result.skeletons.metres()[:, Joint.SpineBase]
    x, _, z = (pelvis[34:] - pelvis[:-34]).T
    assert angle_between(np.degrees(np.arctan2(-z, x)), result.headings[17:-17]).max() < 3
    assert angle_between(result.headings[75], heading) < 1


@pytest.mark.parametrize("heading", [90, -90])
def test_right_joints_are_at_larger_x_whether_coming_or_going(heading):
    metres = walk(ADA, heading).skeletons.metres()
    assert (metres[:, Joint.ShoulderRight, 0] > metres[:, Joint.ShoulderLeft, 0]).all()


def test_a_side_view_hides_the_far_limbs():
    def inferred(heading):
        return (walk(ADA, heading, 2).skeletons.rows["states"] == JointState.INFERRED).mean(axis=0)

    assert not inferred(90).any()
    assert inferred(0)[Joint.ElbowRight] > 0.5
    assert inferred(0)[Joint.ElbowLeft] == 0


def test_the_floor_plane_undoes_the_mount():
    level = walk(ADA).skeletons.metres()[..., 1] + 1
    tilted = walk(ADA, mount=Mount(height=2.3, tilt=25)).skeletons
    floor = tilted.rows["floor"][0]
    np.testing.assert_allclose(tilted.metres() @ floor[:3] + floor[3], level, atol=0.002)
    assert 0 < np.median(level[:, Joint.FootLeft]) < 0.08


def test_someone_who_stands_or_is_followed_stays_in_place():
    standing, followed = walk(ADA, pauses=[(0, 3)], noise=0), walk(ADA, seconds=90, mount=Mount(pans=True))
    assert len(standing.step_times) == 0
    assert not np.ptp(standing.skeletons.metres(), axis=0).any()
    assert np.ptp(followed.skeletons.metres()[:, Joint.SpineBase], axis=0).max() < 0.15
    with pytest.raises(ValueError, match="range"):
        walk(ADA, seconds=90)


@pytest.mark.parametrize(
    ("folder", "model", "heading"), [("gist", SensorModel.KINECT_V2, 90), ("kgbd", SensorModel.KINECT_V1, 0)]
)
def test_the_average_body_is_that_of_real_recordings(real_data, folder, model, heading):
    entries = read_manifest(real_data / "manifest.csv")
    files = [entry.file for entry in entries if entry.split == "train" and entry.file.parent.name == folder]
    real = [bones(read_recording(file).skeletons) for file in files[:: len(files) // 30]]
    simulated = [bones(walk(Walker.from_seed(n), heading, sensor_model=model).skeletons) for n in range(40)]
    np.testing.assert_allclose(np.mean(simulated, axis=0), np.mean(real, axis=0), atol=0.025)
