"""The before and after page."""

from .page import render_preview

__all__ = ["render_preview"]
