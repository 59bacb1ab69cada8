"""How a sheet prints."""
