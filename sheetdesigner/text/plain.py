"""Users' text, made fit to show on one line."""

from __future__ import annotations


def printable(text: str) -> str:
    """Without line breaks, or the control characters that would steer a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def one_line(text: str, limit: int) -> str:
    text = " ".join(printable(text[: limit * 5]).split())
    return text if len(text) <= limit else text[: limit - 1] + "…"
