"""The model and the templates that walkers are compared with."""
