"""Rewords the command line's messages for someone who sees only the pane."""

import re

_CONTROLS = {
    "--fit-only": "“Fit only” under Layout",
    "--rearrange": "“Always rearrange” under Layout",
    "--restyle": "“Replace the author's decoration too”",
    "--sheet": "the Sheets list",
    "--theme": "the Theme list",
    "--paper": "the Paper list",
    "--format": "“Number formats”",
    "--pin": "a pin",
    "--skip arrange": "unticking “Arranging”",
    "--also": "“Extras”, under More options:",
    "raise --time-limit": "choose one sheet, or start the server with a longer time limit",
}
_FLAG = re.compile(rf"(?<![\w-])(?:{'|'.join(_CONTROLS)})(?![\w-])")
_DAMAGE_IN_DETAIL = re.compile(r"(?<=the workbook is damaged) \(.*\)(?=;)")


def in_pane_words(message: str) -> str:
    """Names the pane's controls in place of flags, and leaves out what a library said of a damaged file."""
    return _FLAG.sub(lambda flag: _CONTROLS[flag[0]], _DAMAGE_IN_DETAIL.sub("", message))
