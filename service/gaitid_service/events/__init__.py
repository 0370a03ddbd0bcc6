"""Numbered events for clients, and the bus between replicas."""
