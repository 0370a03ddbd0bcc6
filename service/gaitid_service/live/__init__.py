"""Skeletons for viewers, as sensors see them."""
