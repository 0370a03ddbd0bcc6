"""Skeletons saved in each format that gaitid reads."""

import io

import numpy as np
from scipy.io import savemat

from gaitid_core.joints import JOINT_NAMES
from gaitid_sensors.files import write_csv

KGBD_NAMES = {0: "Hip-centro", 2: "Shoulder-Center"}


def csv_bytes(skeletons):
    text = io.StringIO()
    write_csv(skeletons, text)
    return text.getvalue().encode()


def kgbd_bytes(skeletons):
    names = [
        name.replace("Left", "-Left").replace("Right", "-Right")
        for name in JOINT_NAMES[skeletons.sensor_model]
    ]
    order = [3, 2, 1, 0, *range(4, len(names))]
    return "".join(
        f"{KGBD_NAMES.get(joint, names[joint])};{';'.join(map(str, body[joint]))}\r\n"
        for body in skeletons.metres().tolist()
        for joint in order
    ).encode()


def ntu_bytes(skeletons):
    frames = np.rint(skeletons.times * 30).astype(int)
    lines = [frames.max() + 1]
    for frame in range(frames.max() + 1):
        rows = skeletons.rows[frames == frame]
        lines.append(len(rows))
        for row in rows:
            lines += [f"{skeletons.track_ids[row['track']]} {row['clipped_edges']} 1 1 1 1 0 0.02 -0.1 2", 25]
            for (x, y, z), state in zip(row["joints"] / 1000, row["states"], strict=True):
                lines.append(f"{x} {y} {z} 277.4 191.8 1036.2 519.1 -0.2 0.05 0.96 -0.1 {state}")
    return "".join(f"{line}\r\n" for line in lines).encode()


def ks20_bytes(skeletons, value=float, compress=True):
    def cell(items):
        array = np.empty((1, len(items)), object)
        array[0] = items
        return array

    def frame(body):
        joints = [
            {"type": value(joint), "position": dict(zip("xyz", map(value, position), strict=True))}
            for joint, position in enumerate(body)
        ]
        return {"body": {"joints": cell(joints[::-1])}}

    file = io.BytesIO()
    frames = [frame(body) for body in (skeletons.rows["joints"] / 1000).tolist()]
    savemat(file, {"gc": cell(frames)}, do_compression=compress)
    return file.getvalue()
