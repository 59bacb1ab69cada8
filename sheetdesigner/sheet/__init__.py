"""Detect, describe, place, populate and style a sheet, yielding a plan."""
