"""Recorded frames and decisions, played back as they were. Nothing here makes a sighting or an alert."""
