"""Turns plans into a new file, by patching copies of the parts that change."""
