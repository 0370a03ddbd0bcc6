"""Backups, restoring them, and moving a site to PostgreSQL."""
