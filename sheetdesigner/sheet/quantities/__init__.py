"""Groups a workbook's figures into quantities, and gives each one kind, one precision and one unit."""
