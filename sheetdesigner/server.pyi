# Installing grafts the top-level folder `server` in here (see setup.py). This stub shows mypy the same.
from server import certificate as certificate
from server import run as run
from server import settings as settings
