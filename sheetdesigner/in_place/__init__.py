"""A design as operations on a workbook that is open in Excel, for the add-in to carry out."""

from .operations import InPlace
from .steps import MOST_CELLS, in_place

__all__ = ["MOST_CELLS", "InPlace", "in_place"]
