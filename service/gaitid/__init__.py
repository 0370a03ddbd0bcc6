"""gaitid."""
