import base64
import json
import socket
import ssl
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2
import pytest
from cryptography import x509
from fastapi.testclient import TestClient
from model_server import ModelServer, failure
from sheetdesigner.server.app import create_app
from sheetdesigner.server.settings import Settings

from sheetdesigner import InputError, design, score

from .kit import BUDGET, environment, long_table, serving, table, workbook

BAD_FILES = [b"", b"a,b\n1,2\n", BUDGET.read_bytes()[:2000], b"\xd0\xcf\x11\xe0" + bytes(600)]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def server(home):
    with serving(home, "--size-limit", "3") as running:
        yield running


def port_of(server):
    return int(server.url.rpartition(":")[2])


@pytest.mark.parametrize(
    ("fields", "options"),
    [
        ({}, {}),
        ({"fit_only": "true", "theme": "paper"}, {"fit_only": True, "theme": "paper"}),
        (
            {"theme": "#C8102E", "restyle": "true", "paper": "a3", "format": ["Actual=0.0", "Budget=0.000"]},
            {
                "theme": "#C8102E",
                "restyle": True,
                "paper": "a3",
                "formats": {"Actual": "0.0", "Budget": "0.000"},
            },
        ),
        ({"theme": "none"}, {"theme": "none"}),
        (
            {"rearrange": "1", "sheet": "budget", "pin": ["C6", "K3"]},
            {"rearrange": True, "pins": ["C6", "K3"]},
        ),
    ],
)
def test_design_returns_what_the_library_writes(server, fields, options):
    response = server.post("design", BUDGET, **fields)
    assert response.content == design(BUDGET, **options).workbook
    assert response.headers["cache-control"] == "no-store"


def themed(server, name, content, **fields):
    files = {"file": BUDGET.read_bytes(), "theme_file": (name, content)}
    return server.request("POST", "/v1/design", files=files, data=fields)


def test_a_theme_may_be_uploaded(server, tmp_path):
    (style := tmp_path / "brand.toml").write_text('colour = "#C8102E"')
    (like := tmp_path / "like.xlsx").write_bytes(design(BUDGET, theme="forest").workbook)
    for path in (style, like):
        assert themed(server, path.name, path.read_bytes()).content == design(BUDGET, theme=path).workbook
    assert "not both" in themed(server, "brand.toml", b"", theme="navy").json()["detail"]
    assert themed(server, "brand.toml", b"color = ").json()["detail"].startswith("the theme brand.toml")


def test_a_theme_is_never_read_from_the_servers_disk(server, tmp_path):
    (style := tmp_path / "brand.toml").write_text('colour = "#C8102E"')
    assert "there is no theme" in server.post("design", BUDGET, theme=str(style)).json()["detail"]
    assert themed(server, str(style), b'base = "forest"').content == design(BUDGET, theme="forest").workbook


def test_icons_may_be_cached_and_scripts_may_not(server):
    assert "max-age" in server.request("GET", "/icon-32.png").headers["cache-control"]
    assert server.request("GET", "/pane.js").headers["cache-control"] == "no-cache"


def test_the_uploads_name_stays_text_and_loses_its_path(server):
    response = server.post("design", BUDGET, name="../plans/bü; a=1.xlsx")
    assert response.headers["content-disposition"].endswith("UTF-8''b%C3%BC%3B%20a%3D1-designed.xlsx")


def test_plan_preview_and_score_agree_with_the_library(server):
    result, plan = design(BUDGET), server.post("plan", BUDGET).json()
    assert plan["report"] == json.loads(result.report.to_json())
    assert base64.b64decode(plan["workbook"]) == result.workbook
    assert "###" in plan["pictures"][0]["before"] and "###" not in plan["pictures"][0]["after"]
    assert server.post("preview", BUDGET, name=BUDGET.name).text == result.preview()
    assert server.post("score", BUDGET).json()["sheets"][0]["score"]["total"] == score(BUDGET)[0].score.total


def test_the_panes_messages_name_no_flag_and_no_library(server):
    clash = server.post("plan", BUDGET, fit_only="true", rearrange="true").json()["detail"]
    assert "“Fit only”" in clash and "--" not in clash
    whole = BUDGET.read_bytes()
    start = whole.index(b"xl/worksheets/sheet1.xml") + 40
    damaged = server.post("plan", whole[:start] + bytes(99) + whole[start + 99 :]).json()["detail"]
    assert "the workbook is damaged; " in damaged


def test_the_visible_worksheets_are_listed(server):
    data = workbook(lambda book, _: [book.add_worksheet("Secret").hide(), book.add_worksheet("Last")])
    assert server.post("sheets", data).json() == {"sheets": ["Data", "Last"]}


def test_half_a_character_does_not_break_a_plan(server):
    data = workbook(lambda _, sheet: table(sheet, 3, 3, name="HALF"), [(b"HALF", b"_xD83D_ _xFFFF_")])
    assert server.post("plan", data).status_code == 200


def test_health_and_the_description_need_nothing_outside(server):
    assert server.request("GET", "/v1/health").json().items() >= {"model": None, "size_limit": 3}.items()
    described = server.request("GET", "/openapi.json").json()
    assert set(described["paths"]) == {
        f"/v1/{name}" for name in ("design", "pdf", "plan", "preview", "recipe", "score", "sheets", "health")
    }
    assert "multipart/form-data" in described["paths"]["/v1/design"]["post"]["requestBody"]["content"]
    assert {"Move", "SheetReport", "Problem"} <= set(described["components"]["schemas"])
    assert server.request("GET", "/docs").status_code == 404


@pytest.mark.parametrize("data", BAD_FILES, ids=["empty", "csv", "cut", "xls"])
@pytest.mark.parametrize("route", ["design", "score"])
def test_a_bad_file_gets_the_command_lines_message(server, route, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.xlsx").write_bytes(data)
    with pytest.raises(InputError) as raised:
        design("bad.xlsx")
    response = server.post(route, data, name="bad.xlsx")
    assert (response.status_code, response.json()) == (422, {"detail": str(raised.value)})


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"theme": "neon"}, "there is no theme 'neon'"),
        ({"sheet": "Nope"}, "no worksheet 'Nope'"),
        ({"pin": "here"}, "cannot pin"),
        ({"format": "0.0%"}, "cannot use the format"),
        ({"fit_only": "true", "rearrange": "true"}, "contradict"),
        ({"fit_only": "perhaps"}, "fit_only: "),
        *(
            ({name: "secret"}, f"{name}: there is no such")
            for name in ("model", "base_url", "api_key", "output")
        ),
    ],
)
def test_a_wrong_option_is_refused_by_name(server, fields, words):
    response = server.post("design", BUDGET, **fields)
    assert response.status_code == 422
    assert words in response.json()["detail"] and "secret" not in response.text


@pytest.mark.parametrize(
    "details",
    [
        {},
        {"data": {"file": str(BUDGET)}},
        {"json": {"file": str(BUDGET)}},
        {"content": b"junk", "headers": {"Content-Type": "multipart/form-data; boundary=x"}},
        {"files": {"file": BUDGET.read_bytes()}, "params": {"fit_only": "true"}},
    ],
    ids=["nothing", "path", "json", "junk", "query"],
)
def test_only_a_multipart_upload_is_taken(server, details):
    response = server.request("POST", "/v1/design", **details)
    assert response.status_code in (400, 422) and isinstance(response.json()["detail"], str)


@pytest.mark.parametrize(
    "headers",
    [
        *({"Host": host} for host in ("example.test", "localhost.example.test", "localhost@example.test")),
        *({"Origin": origin} for origin in ("https://example.test", "null", "https://localhost:1")),
    ],
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert server.request("GET", "/", headers=headers).status_code == 403
    assert server.post("design", BUDGET, headers=headers).status_code == 403


@pytest.mark.parametrize("path", ["/..%2Fsideload.py", "/..%5Csideload.py", "/types.d.ts", "/index.html"])
def test_only_the_panes_own_files_are_served(server, path):
    assert server.request("GET", path).status_code == 404


def test_it_listens_on_loopback_only(server):
    assert {each.laddr.ip for each in server.process.net_connections()} == {"127.0.0.1"}


def test_the_certificate_is_good_for_localhost_and_no_authority(server, home):
    path = next(home.rglob("localhost.crt"))
    with httpx2.Client(verify=ssl.create_default_context(cafile=path), trust_env=False) as client:
        assert client.get(f"{server.url}/v1/health").status_code == 200
    extensions = x509.load_pem_x509_certificate(path.read_bytes()).extensions
    names = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert [str(each.value) for each in names] == ["localhost", "127.0.0.1"]
    assert not extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    assert sys.platform == "win32" or path.with_suffix(".key").stat().st_mode & 0o077 == 0


def test_a_large_upload_is_refused_before_it_is_sent(server):
    context = ssl._create_unverified_context()
    with context.wrap_socket(socket.create_connection(("127.0.0.1", port_of(server)), 30)) as connection:
        connection.sendall(
            b"POST /v1/design HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n"
        )
        assert connection.recv(99).startswith(b"HTTP/1.1 413")


def test_a_large_upload_that_states_no_length_is_refused(server):
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.xlsx"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    response = server.request("POST", "/v1/design", content=iter([head, bytes(4 * 2**20)]), headers=headers)
    assert response.status_code == 413 and "limit of 3 MB" in response.text


def test_clients_at_once_each_get_their_own_answer_and_no_file_is_left(server, home):
    cases = [(data, design(data).workbook) for data in map(long_table, range(3, 9))]
    cases += [(data, None) for data in [*BAD_FILES, bytes(2 * 2**20)]]
    with ThreadPoolExecutor(8) as clients:
        responses = list(clients.map(lambda case: server.post("design", case[0]), cases * 2))
    for (_, expected), response in zip(cases * 2, responses, strict=True):
        assert response.content == expected if expected else response.status_code == 422
    left = (path for path in home.rglob("*") if path.is_file() and path.parent.name != "matplotlib")
    assert {path.name for path in left} == {"localhost.crt", "localhost.key"}


def test_refused_uploads_are_not_kept_in_memory(server):
    junk, held = bytes(2 * 2**20), []
    for _ in range(2):
        assert {server.post("design", junk).status_code for _ in range(25)} == {422}
        held.append(server.process.memory_info().rss)
    assert held[1] - held[0] < 12 * len(junk)


def test_a_worker_that_died_is_replaced(server):
    workers = server.process.children()
    assert workers
    for worker in workers:
        worker.kill()
    time.sleep(0.3)
    assert server.post("design", BUDGET).status_code == 200


def test_a_port_that_is_taken_is_named(server, home):
    command = [sys.executable, "-m", "sheetdesigner", "serve", "--port", str(port_of(server))]
    done = subprocess.run(command, capture_output=True, text=True, env=environment(home), timeout=60)
    assert done.returncode == 1 and f"cannot listen on port {port_of(server)}" in done.stderr


def test_stuck_work_blocks_nobody_and_ends_with_its_client_or_at_the_limit(tmp_path):
    """The model that the server was started with is what makes a request slow."""
    with (
        ModelServer(failure(401), lambda _: time.sleep(9) or failure(500)) as model,
        serving(tmp_path, "--http", "--time-limit=5", "--model=m", f"--base-url={model.url}") as server,
        ThreadPoolExecutor() as clients,
    ):
        assert server.request("GET", "/v1/health").json()["model"] == "m"
        assert server.post("design", BUDGET).status_code == 502
        stuck = clients.submit(server.post, "design", BUDGET)
        with suppress(httpx2.ReadTimeout):
            server.request("POST", "/v1/design", files={"file": BUDGET.read_bytes()}, timeout=0.5)
        assert server.post("score", BUDGET).status_code == 200
        assert not stuck.done()
        assert stuck.result().status_code == 422 and "limit of 5 seconds" in stuck.result().text
        assert server.post("score", BUDGET).status_code == 200


def test_a_full_queue_is_told_to_come_back(monkeypatch):
    monkeypatch.setattr("sheetdesigner.server.queue.MOST_WAITING", 0)
    with TestClient(create_app(Settings(workers=0)), "http://localhost") as client:
        response = client.post("/v1/score", files={"file": BUDGET.read_bytes()})
    assert (response.status_code, response.headers["retry-after"]) == (429, "5")
