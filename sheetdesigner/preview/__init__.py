"""The results view: each sheet before and after, as a page of its own and as part of the pane."""

from .comparison import Comparison, compare
from .old_page import render_preview
from .view import pane_view, results_page

__all__ = ["Comparison", "compare", "pane_view", "render_preview", "results_page"]
