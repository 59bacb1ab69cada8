"""Time limits and deaths. A model that keeps a worker waiting makes each happen at a known moment."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress

import psutil
import pytest
from model_server import ModelServer, failure

from sheetdesigner import ModelError, SheetDesignerError, design
from sheetdesigner.batch import design_folder
from sheetdesigner.options import Options

PATIENCE = 60


def statuses(rows):
    return {row.file: row.status for row in rows}


def workers_of(process):
    return [
        each for each in process.children(recursive=True) if "sheetdesigner.workers.child" in each.cmdline()
    ]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def stalling(word, reached, released):
    def reply(request):
        if word in request.text:
            reached.set()
            released.wait(PATIENCE)
        return "no"

    return reply


def test_a_file_past_the_time_limit_fails_alone(inbox, tmp_path):
    released = threading.Event()
    with ModelServer(stalling("About slow", threading.Event(), released)) as server:
        options = Options(model=server.settings())
        quick, slow = design_folder(
            inbox("quick.xlsx", "slow.xlsx"), tmp_path / "out", options, jobs=2, time_limit=8
        )
        released.set()
    assert (quick.status, slow.status) == ("designed", "failed")
    assert "limit of 8 s" in slow.message


def test_a_worker_that_dies_fails_its_file_alone_and_others_serve_many_files(inbox, tmp_path):
    seen = set()

    def reply(request):
        worker = workers_of(psutil.Process())[-1]
        seen.add(worker.pid)
        if "About mm" in request.text:
            worker.kill()
        return "no"

    source = inbox("aa.xlsx", "bb.xlsx", "mm.xlsx", "yy.xlsx", "zz.xlsx")
    with ModelServer(reply) as server:
        options = Options(model=server.settings(trace=tmp_path / "trace"))
        rows = design_folder(source, tmp_path / "out", options, jobs=1)
    assert [row.status for row in rows] == ["designed", "designed", "failed", "designed", "designed"]
    assert "worker died" in rows[2].message
    assert len(seen) <= 2
    assert not workers_of(psutil.Process())
    assert "About bb" in (tmp_path / "trace/bb.xlsx/001-describe/prompt.txt").read_text("utf-8")


def test_a_model_that_fails_every_file_stops_the_batch(inbox, tmp_path):
    source = inbox(*(f"{n}.xlsx" for n in range(9)))
    with ModelServer(failure(401)) as server, pytest.raises(ModelError, match="OPENAI_API_KEY"):
        design_folder(source, tmp_path / "out", Options(model=server.settings()), jobs=1)
    assert len(server.requests) < 9


def test_a_killed_batch_leaves_whole_workbooks_and_no_worker_and_is_resumed(inbox, tmp_path):
    source, out = inbox("first, as the longer.xlsx", "b.xlsx"), tmp_path / "out"
    reached, released = threading.Event(), threading.Event()
    with ModelServer(stalling("About b", reached, released)) as server:
        model = "--model", "stand-in", "--base-url", server.url
        with subprocess.Popen(
            [sys.executable, "-m", "sheetdesigner", "batch", source, out, "--jobs", "1", *model]
        ) as batch:
            try:
                wait_until(lambda: reached.is_set() and list(out.glob("first*")))
                workers = workers_of(psutil.Process(batch.pid))
            finally:
                batch.kill()
        assert workers
        wait_until(lambda: all(map(has_ended, workers)))
        released.set()
        assert [path.read_bytes() for path in out.glob("*.xlsx")] == [design(*source.glob("first*")).workbook]
        rows = design_folder(source, out, Options(model=server.settings()))
    assert [row.status for row in rows] == ["designed", "up to date"]


def test_the_batch_command_leaves_the_engine_and_pandas_unloaded_until_needed():
    script = "import sys, sheetdesigner.cli.batch; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "sheetdesigner.batch.run" in loaded
    assert not {"numpy", "pandas", "rich", "distributed", "sheetdesigner.models"} & set(loaded)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback. The first is one process; the second has the usual nanny."""
    pytest.importorskip("distributed")
    (home := tmp_path / "cluster").mkdir()
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"

    def stop(process):
        with suppress(psutil.NoSuchProcess):
            for each in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()

    def start(*arguments):
        process = psutil.Popen([sys.executable, "-m", "dask", *arguments, *local], cwd=home)
        stack.callback(stop, process)
        return process

    with ExitStack() as stack:
        start("scheduler", "--port", "0", "--scheduler-file", file := home / "scheduler.json")
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        worker = "worker", address, "--nthreads", "1", "--local-directory", home
        yield address, [start(*worker, "--no-nanny"), start(*worker)]


def test_a_cluster_that_loses_a_worker_midway_gives_the_local_outputs(inbox, tmp_path, cluster):
    address, (victim, _) = cluster
    source = inbox(*(f"part {n // 4}/{n}.xlsx" for n in range(12)))
    (source / "bad.xlsx").write_text("no workbook")
    both_busy, killed = threading.Barrier(2, victim.kill, PATIENCE), threading.Event()

    def reply(request):
        if not killed.is_set():
            both_busy.wait()
            killed.set()
        return "no"

    with ModelServer(reply) as server:
        options = Options(theme="forest", model=server.settings())
        there = design_folder(source, tmp_path / "there", options, scheduler=address, jobs=6)
        assert victim.poll() is not None
        here = design_folder(source, tmp_path / "here", options, jobs=1)
    assert [row.status for row in there] == ["failed"] + ["designed"] * 12
    assert statuses(there) == statuses(here)
    for row in there[1:]:
        assert (tmp_path / "there" / row.file).read_bytes() == (tmp_path / "here" / row.file).read_bytes()


def test_a_scheduler_that_is_not_there_is_a_clear_error(inbox, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("sheetdesigner.batch.executors._CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf, pytest.raises(SheetDesignerError, match="no Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        design_folder(inbox("a.xlsx"), tmp_path / "out", scheduler=f"127.0.0.1:{deaf.getsockname()[1]}")
