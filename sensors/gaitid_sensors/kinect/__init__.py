"""The Kinect v2 driver. It imports anywhere and runs on Windows."""

from gaitid_sensors.kinect.binding import KinectUnusable
from gaitid_sensors.kinect.doctor import Check, diagnose
from gaitid_sensors.kinect.watchdog import kinect_frames

__all__ = ["Check", "KinectUnusable", "diagnose", "kinect_frames"]
