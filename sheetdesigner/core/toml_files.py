"""Reads the TOML files that users write, with errors that quote the line and say what to do."""

from __future__ import annotations

import tomllib
from collections.abc import Collection
from typing import Any

from .errors import InputError


def parse_toml(data: bytes, limit: int, example: str) -> dict[str, Any]:
    """`example` is a line with a quoted value, which is shown to someone who left the quotes out."""
    if len(data) > limit:
        raise InputError(f"it is larger than the limit of {limit // 2**10:,} kB")
    try:
        text = data.decode("utf-8-sig")
        return tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise InputError("it is not UTF-8 text; save it as UTF-8") from error
    except RecursionError as error:
        raise InputError("its lists are nested too deeply") from error
    except tomllib.TOMLDecodeError as error:
        # The parser gives only a line's number, so the line itself is quoted to show the key.
        lines = (line for n, line in enumerate(text.split("\n"), 1) if f"line {n}," in str(error))
        line = next(lines, text.rstrip().rpartition("\n")[2]).strip()
        raise InputError(f"cannot read {line[:80]!r}: {error}; {_remedy(line, error, example)}") from error


def spelled(key: object) -> str:
    """Returns a key in the product's own spelling, so that `Fit-only` and `color` are understood."""
    return str(key).strip().lower().replace("color", "colour").replace("-", "_").replace(" ", "_")


def nearest_keys(key: str, keys: Collection[str]) -> str:
    """Says which of the keys an unknown one may have been meant for."""
    import difflib

    if close := difflib.get_close_matches(key, keys, 2):
        return f"did you mean {' or '.join(f'`{each}`' for each in sorted(close))}?"
    return f"the keys are {', '.join(keys)}"


def _remedy(line: str, complaint: Exception, example: str) -> str:
    if "\\" in line:
        return "write a path with / in place of each backslash, and any other such text in 'single quotes'"
    if "overwrite" in str(complaint) or "twice" in str(complaint):
        return "give each key and section only once"
    if "Unclosed array" in str(complaint):
        return "part the entries of a list with commas, and end it with ]"
    return f"put text in straight quotes, as in {example}"
