"""Settings for a process that is the product's own. A program that imports the library keeps its own."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # A design leaves few cycles, and looking for them is slow.
# These are the numbers of glibc's settings in <malloc.h>.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MALLOC_SETTINGS = {
    _M_ARENA_MAX: 1,  # Threads share one heap, so that what one of them frees serves the others.
    _M_MMAP_THRESHOLD: 32 * 2**20,  # A smaller array reuses freed memory, which is faster than new pages.
    _M_TRIM_THRESHOLD: 128 * 2**20,  # This much freed memory is kept for that purpose.
}


def tune_process() -> None:
    """Speeds the process up, and changes no result. It must be called before NumPy is imported."""
    # No sheet needs matrix products, and a pool of threads for them takes a tenth of a small job to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # The last search for cycles would only free what the system frees anyway.
    if sys.platform == "linux":
        _tune_malloc()


def one_at_a_time(files: Iterable[Path]) -> Iterator[Path]:
    """Frees each workbook before the next. Cycles of references hold it, and collections are now seldom."""
    for number, file in enumerate(files):
        if number:
            gc.collect(1)  # The oldest generation holds the modules, which take a while to search.
        yield file


def _tune_malloc() -> None:
    import ctypes

    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # Not every C library has it.
        for setting, value in _MALLOC_SETTINGS.items():
            mallopt(setting, value)
