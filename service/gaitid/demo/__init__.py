"""`gaitid demo`: the real service and sensor agents, with simulated people walking past."""
