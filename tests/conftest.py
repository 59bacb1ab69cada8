import os

import pytest
from hypothesis import settings

os.environ["MPLBACKEND"] = "Agg"  # an example's plot must not open a window
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Idle threads spin, and would slow the other test process.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_ambient_service(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
