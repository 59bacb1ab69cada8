"""However a run ends, it leaves no copy and no process, and says why in one line."""

import io
import signal
import socket
import subprocess
import sys
import time

import httpx2
import openpyxl
import psutil
import pytest
from books import FRUIT, load, make
from command_line import exit_status

from ..server.kit import environment, serving

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")


@pytest.fixture(scope="module")
def slow_to_calculate():
    book = openpyxl.Workbook()
    book.active.append(["Key", "Alike"])
    for row in range(2, 20_001):
        book.active.append([row, f"=COUNTIF(OFFSET($A$2,0,0,20000),A{row})"])
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def wait_for(find, seconds):
    end = time.monotonic() + seconds
    while not (found := find()) and time.monotonic() < end:
        time.sleep(0.02)
    return found


def busy_calculator(process):
    def find():
        below = process.children(recursive=True)
        return [
            each for each in below if "calculator.py" in str(each.cmdline()) and each.cpu_times().user > 0.3
        ]

    (calculator,) = wait_for(find, 60)
    return calculator


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_leaves_no_copy_and_no_calculator(name, slow_to_calculate, tmp_path):
    number, source = getattr(signal, name), tmp_path / "in.xlsx"
    source.write_bytes(slow_to_calculate)
    command = [sys.executable, "-m", "sheetdesigner", source, tmp_path / "out.xlsx"]
    with psutil.Popen(
        command,
        env=environment(tmp_path),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        calculator = busy_calculator(process)
        process.send_signal(number)
        assert wait_for(lambda: has_ended(calculator), 3)
        assert process.stderr.read().count(b"\n") == (name != "SIGKILL")
        assert process.wait() == (-number if name == "SIGKILL" else 128 + number)
    assert list(tmp_path.iterdir()) == [source]


@posix_only
def test_a_dropped_request_leaves_no_copy_and_no_calculator(slow_to_calculate, tmp_path):
    with serving(tmp_path, "--http") as server:
        request = httpx2.Request(
            "POST", f"{server.url}/v1/design", files={"file": ("a.xlsx", slow_to_calculate)}
        )
        head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        with socket.create_connection(("127.0.0.1", request.url.port)) as client:
            client.sendall(f"POST /v1/design HTTP/1.1\r\n{head}\r\n".encode() + request.read())
            calculator = busy_calculator(server.process)
        assert wait_for(lambda: has_ended(calculator), 3)
        assert not list(tmp_path.iterdir())


def test_an_unexpected_exception_gives_one_line_that_asks_for_a_report(monkeypatch, capsys, tmp_path):
    def broken(*_):
        raise IndexError("out\nof range")

    monkeypatch.setattr("sheetdesigner.sheet.pipeline.fit_cells", broken)
    (tmp_path / "in.xlsx").write_bytes(make(A1=FRUIT))
    assert exit_status(tmp_path / "in.xlsx", tmp_path / "out.xlsx") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert all(words in line for words in ("IndexError at sheet/pipeline.py:", "out of range", "report it"))


def test_it_works_without_the_libraries_that_some_platforms_lack(tmp_path):
    def more(book, sheet):
        rule = {"type": "formula", "criteria": "=B2>4", "format": book.add_format({"bold": True})}
        sheet.conditional_format("B2:B5", rule)

    (tmp_path / "in.xlsx").write_bytes(make(more, A1=[*FRUIT, ["Total", "=SUM(B2:B5)"]]))
    program = """import sys; sys.modules.update(ironcalc=None, isal=None); import sheetdesigner
sheetdesigner.design("in.xlsx", "out.xlsx", preview="out.html")"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert load((tmp_path / "out.xlsx").read_bytes())["A1"].font.b
