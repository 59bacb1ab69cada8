"""Turns a raw workbook into one that looks designed, with nothing lost."""
