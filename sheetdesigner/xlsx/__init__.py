"""The only code that knows the file format."""
