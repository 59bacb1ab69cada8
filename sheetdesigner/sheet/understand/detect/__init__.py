"""Finds a sheet's blocks of cells."""
