"""Retention, legal holds, erasure and the export of a person."""
