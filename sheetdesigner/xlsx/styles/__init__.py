"""Cell formats: read from the style sheet, and added to it."""
