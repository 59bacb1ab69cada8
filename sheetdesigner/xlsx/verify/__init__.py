"""The self-check: a written workbook is read back and compared with its input."""
