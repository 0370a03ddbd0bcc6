"""The sensors of a site, their health and their outages."""
