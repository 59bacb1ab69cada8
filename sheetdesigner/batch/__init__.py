"""Designs every workbook in a folder tree. The engine runs, and is imported, only in worker processes."""

from .row import Row
from .run import design_folder

__all__ = ["Row", "design_folder"]
