"""Everything that the trees are told about a sheet, as named numbers."""
