"""The operator's dashboard: static files, and the route that serves them."""
