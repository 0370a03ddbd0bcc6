"""Accuracy on the public recordings."""
