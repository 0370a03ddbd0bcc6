"""Alembic migrations, shipped in the wheel."""

HEAD = "0002"  # the newest revision. A database that has it opens without loading Alembic, which is slow
