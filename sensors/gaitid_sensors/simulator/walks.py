"""One simulated walk past one sensor, with its ground truth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gaitid_core.joints import JOINT_NAMES, Joint, SensorModel
from gaitid_core.skeletons import DEFAULT_TRACK_ID, MAX_METRES, Skeletons
from gaitid_sensors.simulator.anatomy import ANATOMY
from gaitid_sensors.simulator.camera import Mount, track
from gaitid_sensors.simulator.pose import pose
from gaitid_sensors.simulator.steps import Floats, Path, Steps
from gaitid_sensors.simulator.walker import Walker

_NEAREST_METRES = 1.2
_LEVEL_MOUNT = Mount()


@dataclass(frozen=True, slots=True, eq=False)
class SimulatedWalk:
    skeletons: Skeletons
    step_times: Floats  # when the ankles are farthest apart, on the skeletons' clock
    headings: Floats  # degrees, for each row


def walk(
    walker: Walker,
    heading: float = 90,
    seconds: float = 3,
    seed: int = 0,
    *,
    fps: float = 30,
    start: float = 0,
    track_id: str = DEFAULT_TRACK_ID,
    sensor_model: SensorModel = SensorModel.KINECT_V2,
    mount: Mount = _LEVEL_MOUNT,
    centre: tuple[float, float] = (0.0, 3.0),
    radius: float | None = None,
    pauses: Sequence[tuple[float, float]] = (),
    limp: float = 0.0,
    noise: float = 1.0,
) -> SimulatedWalk:
    """The same arguments always give the same walk; another `seed` gives another walk by the same person.

    Halfway through, the walker has the given `heading` and is at `centre` (x and z on the floor), or on a
    circle of `radius` around it, turning left if that is positive. The path is moved back as far as it
    takes to stay in front of the sensor, whose view has no edges. They stand still during `pauses`, each
    from and to so many seconds into the walk. `limp` runs from 0 to 1; `noise` scales the tracker's errors.
    """
    random = np.random.default_rng([walker.seed, 1, seed])
    walker = walker.on_another_walk(random)
    times = np.arange(max(round(seconds * fps), 1)) / fps
    path = Path(np.radians(heading), radius)
    steps = Steps.plan(walker, seconds, pauses, limp, random)
    headings = path.headings(steps.pelvis(times))

    joints = pose(walker, ANATOMY[sensor_model], steps, path, times)
    if mount.pans:
        joints -= path.points(steps.pelvis(times))[:, None]
    joints += (centre[0], 0, max(centre[1], _NEAREST_METRES - joints[:, Joint.SpineBase, 2].min()))
    if np.abs(joints).max() > MAX_METRES - 1:
        raise ValueError(f"a straight walk of {seconds:g} s leaves any sensor's range: give a radius, or pan")
    seen, states = track(joints, headings, times, noise, random)

    count = len(JOINT_NAMES[sensor_model])
    skeletons = Skeletons.from_metres(
        start + times,
        mount.to_camera(seen[:, :count]),
        sensor_model,
        track_ids=track_id,
        states=states[:, :count],
        floor=mount.floor,
    )
    taken = (steps.lengths > 0) & (steps.times >= 0) & (steps.times <= times[-1])
    return SimulatedWalk(skeletons, start + steps.times[taken], 180 - (180 - np.degrees(headings)) % 360)
