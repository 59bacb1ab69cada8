"""Colours, underlays and the output files."""
