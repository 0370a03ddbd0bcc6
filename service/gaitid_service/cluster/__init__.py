"""What replicas need beyond the shared database: the NATS bus, and a whole ledger each."""
