"""Posters and banners: saliency, examples, placing and rendering, on the shared ranker and loop."""

from .design import Poster, design_poster

__all__ = ["Poster", "design_poster"]
