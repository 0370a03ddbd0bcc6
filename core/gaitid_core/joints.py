"""The joints of the two Kinect models, in SDK order."""

from enum import IntEnum, StrEnum


class SensorModel(StrEnum):
    KINECT_V1 = "kinect-v1"
    KINECT_V2 = "kinect-v2"


class Joint(IntEnum):
    """Kinect v2's joints. Kinect v1 fills the first twenty slots, under the names in `JOINT_NAMES`."""

    SpineBase = 0
    SpineMid = 1
    Neck = 2
    Head = 3
    ShoulderLeft = 4
    ElbowLeft = 5
    WristLeft = 6
    HandLeft = 7
    ShoulderRight = 8
    ElbowRight = 9
    WristRight = 10
    HandRight = 11
    HipLeft = 12
    KneeLeft = 13
    AnkleLeft = 14
    FootLeft = 15
    HipRight = 16
    KneeRight = 17
    AnkleRight = 18
    FootRight = 19
    SpineShoulder = 20
    HandTipLeft = 21
    ThumbLeft = 22
    HandTipRight = 23
    ThumbRight = 24


class JointState(IntEnum):
    NOT_TRACKED = 0
    INFERRED = 1
    TRACKED = 2


JOINT_COUNT = len(Joint)
_V2_NAMES = tuple(joint.name for joint in Joint)
JOINT_NAMES = {
    SensorModel.KINECT_V1: ("HipCenter", "Spine", "ShoulderCenter", *_V2_NAMES[3:20]),
    SensorModel.KINECT_V2: _V2_NAMES,
}
OPTIONAL_JOINTS = frozenset(
    joint for joint in Joint if joint.name.startswith(("Hand", "Thumb", "Foot", "Neck", "SpineShoulder"))
)
# Each joint's twin on the other side of the body; joints on the midline are their own.
OPPOSITE = tuple(
    Joint[name.replace("Left", "Right") if "Left" in name else name.replace("Right", "Left")]
    for name in _V2_NAMES
)
