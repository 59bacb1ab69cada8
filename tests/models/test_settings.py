import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from sheetdesigner.core.errors import UsageError
from sheetdesigner.models import ModelSettings


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_settings_travel_to_a_worker():
    settings = ModelSettings("small", "http://localhost:8080/v1", trace=Path("trace"))
    assert pickle.loads(pickle.dumps(settings)) == settings


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"name": " "}, "name is empty"),
        ({"name": "hf:"}, "name is empty"),
        ({"name": "hf:a/b", "base_url": "http://localhost/v1"}, "runs in this process"),
        ({"base_url": "localhost:8080"}, "not an HTTP address"),
        ({"base_url": "http://localhost:port"}, "not an HTTP address"),
        ({"base_url": "http://localhost/v1\n"}, "not an HTTP address"),
        ({"base_url": "http://me:secret@localhost/v1"}, "no password or query"),
        ({"base_url": "http://localhost/v1?key=secret"}, "no password or query"),
        ({"timeout": 0}, "timeout must be above 0"),
        ({"temperature": float("nan")}, "temperature must be 0 or more"),
        ({"concurrency": 0}, "concurrency must be 1 or more"),
    ],
)
def test_wrong_settings_are_refused_with_their_cause(fields, words):
    with pytest.raises(UsageError, match=words) as caught:
        ModelSettings(**{"name": "small", **fields})
    assert "secret" not in str(caught.value)


def test_importing_the_package_loads_no_heavy_library():
    loaded = run_python("import sys, sheetdesigner.models; print(*sys.modules)").stdout.split()
    assert "sheetdesigner.models" in loaded
    assert not {"openai", "pydantic", "torch", "transformers", "PIL"} & set(loaded)


def test_a_local_model_without_its_extra_says_how_to_get_it():
    result = run_python(
        "import sys; sys.modules['torch'] = None\n"
        "from sheetdesigner.models import *\n"
        "connect(ModelSettings('hf:some/model'))"
    )
    last_line = result.stderr.splitlines()[-1]
    assert "ModelError" in last_line and 'pip install ".[local]"' in last_line
