"""Reports from pandas: a raw workbook is written with XlsxWriter, then designed like any other."""

from .design import design_report
from .parts import Chart, Table

__all__ = ["Chart", "Table", "design_report"]
