"""Builds the prior that ships in the wheel, from labelled recordings."""
