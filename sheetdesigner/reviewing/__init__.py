"""Finds what only a workbook's author can mend. It changes nothing."""
