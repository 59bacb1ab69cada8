"""Lays out a photo, some words and a logo as a poster, with the loop and ranker that sheets use."""

from typing import TYPE_CHECKING, Any

from .design import design_poster
from .result import Poster

if TYPE_CHECKING:
    from .products import design_products

__all__ = ["Poster", "design_poster", "design_products"]


def __getattr__(name: str) -> Any:
    """Imports the workbook reader only for a table of products, since it is slow to import."""
    if name != "design_products":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .products import design_products

    return design_products
