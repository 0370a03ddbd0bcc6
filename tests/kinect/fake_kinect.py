"""A Kinect runtime made of COM function tables. Runs on Windows Python, in place of Kinect20.dll alone.

Slot numbers and structures are those of Microsoft's SDK, written out here so that a fault in how the driver
uses pykinect2 and comtypes cannot cancel out.
"""

import ctypes
import struct
from ctypes import CFUNCTYPE, addressof, c_int32, c_uint, c_void_p

OK, E_NOTIMPL, E_FAIL, E_PENDING = 0, -2147467263, -2147467259, -2147483638
SLOTS = 20


def put(address, layout, *values):
    data = struct.pack("<" + layout, *values)
    ctypes.memmove(address, data, len(data))
    return OK


def getter(layout, *values):
    return CFUNCTYPE(c_int32, c_void_p, c_void_p)(lambda _, out: put(out, layout, *values))


def with_out(function):
    return CFUNCTYPE(c_int32, c_void_p, c_void_p)(lambda _, out: function(out))


def with_array(function):
    return CFUNCTYPE(c_int32, c_void_p, c_uint, c_void_p)(lambda _, capacity, out: function(capacity, out))


def action(function):
    return CFUNCTYPE(c_int32, c_void_p)(lambda _: function())


class ComObject:
    def __init__(self, runtime, kind, methods):
        self.kind, self.references, self.runtime = kind, 1, runtime
        self.methods = {1: action(lambda: self.count(1)), 2: action(lambda: self.count(-1)), **methods}
        functions = [self.methods.get(slot, runtime.not_implemented) for slot in range(SLOTS)]
        self.table = (c_void_p * SLOTS)(*(ctypes.cast(function, c_void_p) for function in functions))
        self.pointer = c_void_p(addressof(self.table))
        runtime.objects.append(self)

    def count(self, change):
        if self.references <= 0:
            self.runtime.faults.append(f"a {self.kind} was used after its last release")
        self.references += change
        return self.references

    def hand_over(self, out):
        return put(out, "Q", addressof(self.pointer))


class FakeRuntime:
    def __init__(self):
        self.not_implemented = action(lambda: E_NOTIMPL)
        self.GetDefaultKinectSensor = CFUNCTYPE(c_int32, c_void_p)(self.sensor)

    def play(self, openings):
        """Takes a script for each time that the sensor is opened.

        That is "refuse", "unplugged", or a list of frames, "pending", "null", "error" and "bad-frame".
        """
        self.openings, self.script = list(openings), []
        self.objects, self.faults = [], []
        self.opened = self.closed = 0
        self.frame = None

    def install(self):
        load = ctypes.WinDLL
        ctypes.WinDLL = lambda name, *args, **options: (
            self if name == "Kinect20" else load(name, *args, **options)
        )

    def report(self):
        leaked = [item.kind for item in self.objects if item.references]
        counts = {"opened": self.opened, "closed": self.closed, "objects": len(self.objects)}
        return {"faults": self.faults, "unbalanced": leaked, **counts}

    def sensor(self, out):
        methods = {
            6: action(self.open),
            7: action(self.close),
            9: with_out(lambda out: put(out, "?", self.script != "unplugged")),
            12: with_out(self.source),
        }
        return ComObject(self, "sensor", methods).hand_over(out)

    def open(self):
        self.script = self.openings.pop(0) if self.openings else []
        if self.script == "refuse":
            return E_FAIL
        self.opened += 1
        return OK

    def close(self):
        self.closed += 1
        return OK

    def source(self, out):
        return ComObject(self, "source", {8: with_out(self.reader)}).hand_over(out)

    def reader(self, out):
        return ComObject(self, "reader", {6: with_out(self.acquire)}).hand_over(out)

    def acquire(self, out):
        if self.frame and self.frame.references:
            self.faults.append("a frame was still held when the next was asked for")
        entry = self.script.pop(0) if self.script and self.script != "unplugged" else "pending"
        if entry in ("pending", "error"):
            return E_PENDING if entry == "pending" else E_FAIL
        if entry == "null":
            return put(out, "Q", 0)
        methods = {3: with_array(lambda _, slots: self.bodies([None] * 6, slots))}
        if entry != "bad-frame":
            methods = {
                3: with_array(lambda _, slots: self.bodies(entry["bodies"], slots)),
                4: getter("4f", *entry["floor"]),
                5: getter("q", entry["ticks"]),
            }
        self.frame = ComObject(self, "frame", methods)
        return self.frame.hand_over(out)

    def bodies(self, bodies, slots):
        for slot, body in enumerate(bodies):
            methods = {15: getter("?", body is not None)}
            if body:
                joints = [value for kind, joint in enumerate(body["joints"]) for value in (kind, *joint)]
                methods[3] = with_array(lambda _, out, joints=joints: put(out, "i3fi" * 25, *joints))
                methods[13], methods[14] = getter("I", body["edges"]), getter("Q", body["id"])
            ComObject(self, "body", methods).hand_over(slots + 8 * slot)
        return OK
