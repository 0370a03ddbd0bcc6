"""Delivery of alerts and sightings to other systems, by webhook and MQTT."""
