"""Passes that sensors saw, and what operators made of them."""
