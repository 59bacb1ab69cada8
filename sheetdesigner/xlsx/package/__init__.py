"""The zip archive and its parts, and the files that are refused."""
