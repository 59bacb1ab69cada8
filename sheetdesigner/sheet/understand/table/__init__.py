"""Reads the inside of a table: its label columns, its special rows and what its numbers mean."""
