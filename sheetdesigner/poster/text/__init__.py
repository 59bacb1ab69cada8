"""Handles the words' roles, fonts and line breaks."""
