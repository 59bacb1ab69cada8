"""Failures that the user can act on. Each message is one line: the cause, then the way out."""


class SheetDesignerError(Exception):
    """A refused or failed input. The command line exits with 1."""


class InputError(SheetDesignerError):
    """The input is missing, damaged, of another kind or past a limit."""


class OutputError(SheetDesignerError):
    """The output could not be written. An existing file is intact."""


class VerificationError(SheetDesignerError):
    """The result did not pass the product's own check, so nothing was written."""


class ModelError(SheetDesignerError):
    """The named model cannot be used: a wrong key or name, or no connection."""


class WorkerError(SheetDesignerError):
    """A worker process died, or met a fault in SheetDesigner itself."""


class UsageError(SheetDesignerError, ValueError):
    """A wrong call. The command line exits with 2."""


def needs_extra(feature: str, extra: str) -> str:
    return f'{feature} needs the extra `{extra}`; run pip install ".[{extra}]" in SheetDesigner\'s folder'
