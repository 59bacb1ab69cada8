"""Users' text, made fit to show on one line."""

from __future__ import annotations


def printable(text: str) -> str:
    """Returns the text with spaces for line breaks, and for characters that would steer a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def one_line(text: str, limit: int) -> str:
    """Returns printable text of at most `limit` characters, ending in an ellipsis if it was longer."""
    text = " ".join(printable(text[: limit * 5]).split())
    return text if len(text) <= limit else text[: limit - 1] + "…"
