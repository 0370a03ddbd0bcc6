"""Rules that turn passes and outages into alerts for the desk."""
