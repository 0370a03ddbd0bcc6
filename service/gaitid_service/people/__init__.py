"""The people whom a site knows, and their enrollments."""
