"""Draws a sheet as a spreadsheet shows it, for the preview, the pane, `render` and the model."""

from .drawings import kind_in_words
from .picture import SheetPicture, draw_chart_sheet, draw_range, draw_sheet, draw_snapshot, draw_versions

__all__ = [
    "SheetPicture",
    "draw_chart_sheet",
    "draw_range",
    "draw_sheet",
    "draw_snapshot",
    "draw_versions",
    "kind_in_words",
]
