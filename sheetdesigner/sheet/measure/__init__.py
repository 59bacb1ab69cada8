"""Text sizes, defects and the score."""
