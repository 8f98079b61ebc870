"""The algorithms run for real, and the bounds held against those runs."""
