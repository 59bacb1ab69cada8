"""Failures that the user can act on. Each message is one line: the cause, then the way out."""

_PACKAGE = "/sheetdesigner/"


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


def own_fault(error: Exception) -> str:
    """Returns one line about an unexpected exception, with the place in the product that met it."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{frame.filename}:{frame.lineno}".replace("\\", "/") for frame in frames]
    own = [f" at {place.rpartition(_PACKAGE)[2]}" for place in places if _PACKAGE in place]
    return (
        f"SheetDesigner failed with {type(error).__name__}{''.join(own[-1:])}: {error}; "
        "this is a fault in SheetDesigner, so please report it with this line and, if you may, the input"
    )


def needs_extra(feature: str, extra: str) -> str:
    return f'{feature} needs the extra `{extra}`; run pip install ".[{extra}]" in SheetDesigner\'s folder'
