"""Recorded sessions: the frames that sensors sent, and rescoring them."""
