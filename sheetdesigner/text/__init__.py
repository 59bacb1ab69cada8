"""Displayed text, font metrics and line breaking."""
