"""Arrays in, answers out. Importing this package loads nothing, so the sensor agent stays light."""
