"""Where each Kinect model puts the joints of an average adult, in metres.

Rounded population means: of Jun et al. (2020) for Kinect v2, of Andersson and Araujo (2015) for v1.
"""

from dataclasses import dataclass

from gaitid_core.joints import SensorModel

Offset = tuple[float, float, float]  # forward, up, to the right


@dataclass(frozen=True, slots=True)
class Anatomy:
    # From the pelvis. Kinect v1's ShoulderCenter stands in the neck's place.
    spine_mid: Offset
    neck: Offset
    shoulder: Offset
    hip: Offset
    head_from_neck: Offset
    upper_arm: float
    forearm: float
    hand: float
    thigh: float
    shank: float
    foot: float


ANATOMY = {
    SensorModel.KINECT_V2: Anatomy(
        spine_mid=(-0.016, 0.323, 0.0),
        neck=(-0.020, 0.637, 0.0),
        shoulder=(0.002, 0.500, 0.176),
        hip=(0.034, 0.0, 0.076),
        head_from_neck=(0.017, 0.143, 0.0),
        upper_arm=0.274,
        forearm=0.235,
        hand=0.067,
        thigh=0.381,
        shank=0.365,
        foot=0.120,
    ),
    SensorModel.KINECT_V1: Anatomy(
        spine_mid=(-0.022, 0.078, 0.0),
        neck=(-0.029, 0.474, 0.0),
        shoulder=(-0.005, 0.355, 0.176),
        hip=(0.004, -0.052, 0.066),
        head_from_neck=(0.050, 0.180, 0.0),
        upper_arm=0.273,
        forearm=0.245,
        hand=0.077,
        thigh=0.480,
        shank=0.385,
        foot=0.098,
    ),
}
