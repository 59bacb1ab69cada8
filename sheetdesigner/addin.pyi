# Installing grafts the top-level folder `addin` in here (see setup.py). This stub shows mypy the same.
from addin import sideload as sideload
