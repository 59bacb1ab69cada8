"""Finds the rows that head a block's columns."""
