"""Chooses colours and underlays, and encodes the output files."""
