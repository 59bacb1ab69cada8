"""The words: their roles, fonts and line breaks."""
