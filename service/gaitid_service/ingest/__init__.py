"""From a sensor's websocket to recorded frames and sightings."""
