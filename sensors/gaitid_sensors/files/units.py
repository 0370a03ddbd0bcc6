"""Units and axes, told from the values where those leave no doubt."""

import numpy as np
from numpy.typing import NDArray

from gaitid_core.joints import Joint
from gaitid_sensors.files.errors import UnreadableFile

# The mean length of a limb's bones, from a child's to a tall adult's. Inches fall between the ranges.
_LENGTH_UNITS = (("centimetres", 100, 20, 50), ("millimetres", 1000, 150, 700))
_LONGEST_HUMAN_BONE, _LONGEST_TRACKED_BONE = 0.7, 5.0
_LIMBS = np.array(
    [
        [Joint[part + side] for part in limb]
        for side in ("Left", "Right")
        for limb in (("Hip", "Knee", "Ankle"), ("Shoulder", "Elbow", "Wrist"))
    ]
)
# Seconds between frames. The three finest units are close together, so they must give a Kinect's rate.
_TIME_UNITS = (
    ("seconds", 1.0, 0.0009, 0.9),
    ("milliseconds", 1e3, 0.008, 0.5),
    ("microseconds", 1e6, 0.015, 0.14),
    ("ticks of 100 ns", 1e7, 0.015, 0.14),
    ("nanoseconds", 1e9, 0.015, 0.14),
)
_FEWEST_STEPS = 5


def units_per_metre(positions: NDArray[np.float64], warnings: list[str]) -> int:
    bone = _median(np.linalg.norm(np.diff(positions[:, _LIMBS], axis=2), axis=3).mean(axis=2))
    if not bone > _LONGEST_TRACKED_BONE:
        if bone > _LONGEST_HUMAN_BONE:
            warnings.append(f"Bones are about {bone:.1f} m long, which is not human. Are the units metres?")
        return 1
    for name, scale, shortest, longest in _LENGTH_UNITS:
        if shortest <= bone <= longest:
            depths = positions[..., 2]
            if _median(np.fmax.reduce(depths, axis=1) - np.fmin.reduce(depths, axis=1)) < 0.005 * scale:
                raise UnreadableFile(
                    f"x and y look like {name} but z does not: use one unit, and no thousands separators"
                )
            warnings.append(f"Positions were read as {name}.")
            return scale
    raise UnreadableFile(
        f"bones are about {bone:.3g} long, which is not a person in metres, centimetres or millimetres: "
        "convert the positions to metres"
    )


def check_axes(metres: NDArray[np.float64]) -> None:
    trunk = metres[:, Joint.Head] - metres[:, Joint.SpineBase]
    up, away = _median(trunk[:, 1]), _median(trunk[:, 2])
    if up < -0.4 or (abs(away) > 0.4 and up < 0.3 * abs(away)):
        raise UnreadableFile(
            f"people stand along {'-y' if up < -0.4 else 'z'}: convert the file to Kinect camera space, "
            "where y is up and z points away from the sensor"
        )


def units_per_second(steps: NDArray[np.float64], warnings: list[str]) -> float:
    """From the differences between each track's successive times."""
    if len(steps) < _FEWEST_STEPS:
        return 1.0
    step = _median(steps[steps > 0])
    for name, scale, shortest, longest in _TIME_UNITS:
        if shortest <= step / scale <= longest:
            if scale != 1:
                warnings.append(f"Times were read as {name}.")
            return scale
    found = f"advances by {step:.6g} from frame to frame" if step > 0 else "never advances"
    raise UnreadableFile(
        f"the time column {found}, which is no Kinect's frame rate in any usual unit: give seconds with "
        "their decimals, or remove the column to assume 30 frames a second"
    )


def _median(values: NDArray[np.float64]) -> float:
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else np.nan
