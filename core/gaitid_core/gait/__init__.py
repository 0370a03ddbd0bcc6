"""Kernels from raw frames to measured windows of walking. Every filter and limit is in seconds or metres."""
