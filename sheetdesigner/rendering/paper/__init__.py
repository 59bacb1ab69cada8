"""Prints a workbook to a PDF, as each sheet's page set-up says."""

from .document import Pdf, print_workbook

__all__ = ["Pdf", "print_workbook"]
