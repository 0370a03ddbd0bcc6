"""The NATS bus between replicas."""
