"""Whether to rearrange a sheet, and where each of its units then goes."""
