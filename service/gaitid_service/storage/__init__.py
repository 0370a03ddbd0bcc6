"""The database, the encryption of what it holds, and the data folder."""
