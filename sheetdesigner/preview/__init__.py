"""The before and after page."""

from .page import render_preview
from .picture import sheet_picture

__all__ = ["render_preview", "sheet_picture"]
