"""The results view: each sheet before and after, as a page of its own and as part of the pane."""

from .comparison import Comparison, compare
from .view import pane_view, results_page

__all__ = ["Comparison", "compare", "pane_view", "results_page"]
