"""The columns of a skeleton CSV, and the other names that recorders give them."""

from dataclasses import dataclass
from typing import Self

from gaitid_core.joints import JOINT_NAMES, OPTIONAL_JOINTS, Joint, SensorModel
from gaitid_sensors.files.errors import UnreadableFile
from gaitid_sensors.files.tables import Header, column_key

AXES = ("x", "y", "z")
FLOOR_COLUMNS = tuple(f"floor_{part}" for part in "xyzw")
JOINT_SLOTS = {name: slot for names in JOINT_NAMES.values() for slot, name in enumerate(names)}
# In order of preference: beside `time`, a `timestamp` is just another unknown column.
_TIME_COLUMNS = tuple(
    f"{name}{unit}"
    for name in ("time", "relative_time", "timestamp")
    for unit in ("", "_s", "_sec", "_seconds", "_ms", "_us", "_usec", "_ns", "_ticks")
)
_TRACK_COLUMNS = ("track_id", "tracking_id", "body_id")
_PARTS = {
    **{axis + unit: axis for axis in AXES for unit in ("", "m", "cm", "mm")},
    **{"position" + axis: axis for axis in AXES},
    **dict.fromkeys(("state", "trackingstate"), "state"),
}
KNOWN_COLUMNS = {
    **{
        column_key(name + spelling): f"{name}_{part}"
        for name in JOINT_SLOTS
        for spelling, part in _PARTS.items()
    },
    **{
        column_key(name): name
        for name in (*_TIME_COLUMNS, *_TRACK_COLUMNS, *FLOOR_COLUMNS, "sensor_model", "clipped_edges")
    },
}


@dataclass(frozen=True, slots=True)
class Columns:
    """Which columns a file has, each group by name with its position in a row."""

    joints: list[str]
    coordinates: dict[str, int]
    states: dict[str, int]
    floor: dict[str, int]
    clipped_edges: dict[str, int]
    time: int | None
    track_id: int | None
    sensor_model: int | None

    @classmethod
    def of(cls, header: Header) -> Self:
        found = header.positions(KNOWN_COLUMNS)

        def group(*names: str) -> dict[str, int]:
            return {name: found[name] for name in names if name in found}

        joints = [name for name in JOINT_SLOTS if group(*(f"{name}_{axis}" for axis in AXES))]
        coordinates = [f"{name}_{axis}" for name in joints for axis in AXES]
        needed = [*coordinates, *(FLOOR_COLUMNS if group(*FLOOR_COLUMNS) else ())]
        if missing := [name for name in needed if name not in found]:
            raise UnreadableFile(f"line {header.line}: the header lacks the columns {', '.join(missing)}")
        check_joints(joints, f"line {header.line}: the header")
        return cls(
            joints=joints,
            coordinates=group(*coordinates),
            states=group(*(f"{name}_state" for name in joints)),
            floor=group(*FLOOR_COLUMNS),
            clipped_edges=group("clipped_edges"),
            time=next(iter(group(*_TIME_COLUMNS).values()), None),
            track_id=next(iter(group(*_TRACK_COLUMNS).values()), None),
            sensor_model=found.get("sensor_model"),
        )


def check_joints(names: list[str], where: str) -> None:
    slots: dict[int, str] = {}
    for name in names:
        if (other := slots.setdefault(JOINT_SLOTS[name], name)) != name:
            raise UnreadableFile(f"{where} has both {other} and {name}, which belong to different Kinects")
    expected = JOINT_NAMES[SensorModel.KINECT_V1 if _only_v1(names) else SensorModel.KINECT_V2]
    if missing := [expected[joint] for joint in Joint if joint not in slots and joint not in OPTIONAL_JOINTS]:
        raise UnreadableFile(f"{where} lacks the joints {', '.join(missing)}")


def model_by_joints(names: list[str]) -> SensorModel:
    only_v1 = _only_v1(names)
    only_v2 = [name for name in names if name not in JOINT_NAMES[SensorModel.KINECT_V1]]
    if only_v1 and only_v2:
        raise UnreadableFile(
            f"{only_v1[0]} is a Kinect v1 joint and {only_v2[0]} a v2 one: "
            "rename one, or add a sensor_model column"
        )
    return SensorModel.KINECT_V1 if only_v1 else SensorModel.KINECT_V2


def _only_v1(names: list[str]) -> list[str]:
    return [name for name in names if name not in JOINT_NAMES[SensorModel.KINECT_V2]]
