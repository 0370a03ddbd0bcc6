"""The service: one package per domain, and the dashboard."""
