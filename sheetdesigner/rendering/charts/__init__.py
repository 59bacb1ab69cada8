"""Draws charts with matplotlib, which is slow to import. So is this package."""

from .chart import draw_chart

__all__ = ["draw_chart"]
