"""The report's counts and the trace."""

import json

import pytest
from model_server import PROMPT_TOKENS, REPLY_TOKENS, Choice, Response
from PIL import Image

from sheetdesigner.core.errors import OutputError
from sheetdesigner.models import Prompt

PROMPT = Prompt("place", "Place the boxes.", ["売上", Image.new("RGB", (8, 6))], {"type": "object"})


def test_the_report_is_plain_data_by_stage(serve):
    chat, _ = serve("fine")
    chat.ask(Prompt("describe", "Describe.", ["x"]))
    chat.ask(PROMPT, 3)
    chat.ask(PROMPT, 0)
    chat.drop("place", "overlap")
    report = json.loads(json.dumps(chat.report()))
    assert (report["name"], list(report["stages"])) == ("stand-in", ["describe", "place"])
    assert isinstance(report["stages"]["place"].pop("seconds"), float)
    assert report["stages"]["place"] == {
        "calls": 1,
        "input_tokens": PROMPT_TOKENS,
        "output_tokens": 3 * REPLY_TOKENS,
        "replies": 3,
        "dropped": {"overlap": 1},
    }


def test_a_service_that_gives_no_token_counts_is_still_usable(serve):
    chat, _ = serve(Response(200, {"choices": [{"message": {"content": "bare"}}]}))
    assert chat.ask(PROMPT) == ["bare"]
    assert chat.report()["stages"]["place"]["input_tokens"] == 0


def test_the_trace_keeps_the_prompt_its_images_and_every_reply(serve, tmp_path):
    chat, _ = serve(["good", Choice("hal", "length")], trace=tmp_path / "new" / "trace")
    chat.ask(PROMPT, 2)
    files = {path.name: path for path in (tmp_path / "new" / "trace" / "001-place").iterdir()}
    assert set(files) == {"prompt.txt", "schema.json", "image-1.png", "reply-1.txt", "reply-2-cut-off.txt"}
    prompt = files["prompt.txt"].read_text("utf-8")
    assert prompt.startswith("Place the boxes.") and prompt.endswith("売上\n\n[image-1.png]")
    assert (files["reply-1.txt"].read_text(), files["reply-2-cut-off.txt"].read_text()) == ("good", "hal")
    with Image.open(files["image-1.png"]) as image:
        assert image.size == (8, 6)


def test_a_second_run_adds_to_the_trace_and_no_stage_name_leads_outside_it(serve, tmp_path):
    for stage in ("place", "../../place"):
        serve("fine", trace=tmp_path)[0].ask(Prompt(stage, "Go.", ["x"]))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["001-place", "002-place"]


def test_a_trace_that_cannot_be_written_stops_the_call_before_it_is_sent(serve, tmp_path):
    (tmp_path / "file").touch()
    chat, requests = serve("fine", trace=tmp_path / "file")
    with pytest.raises(OutputError, match="cannot write the trace"):
        chat.ask(PROMPT)
    assert requests == []
