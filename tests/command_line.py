import pytest

from sheetdesigner.cli import main


def exit_status(*arguments):
    """Runs the command in this process."""
    with pytest.raises(SystemExit) as ending:
        main([str(each) for each in arguments])
    return ending.value.code
