import json
import subprocess
from pathlib import Path

import pytest
from office_bridge import start_script, uno_python


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """Makes edits to a workbook, and returns the visible rows of the blocks with these headings."""
    if not uno_python():
        pytest.skip("LibreOffice is not installed")
    path = tmp_path_factory.mktemp("edits") / "book.xlsx"
    script = Path(__file__).with_name("office_edits.py")
    with start_script(script, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process, process.stdin:

        def edit(data, steps, headings=()):
            path.write_bytes(data)
            print(json.dumps([path.as_uri(), steps, headings]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield edit
