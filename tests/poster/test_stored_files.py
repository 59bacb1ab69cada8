"""The files in stored/ are those of release 0.1.1: constraints that it read, and a report that it wrote."""

import shutil
from pathlib import Path

from model_server import ModelServer

from sheetdesigner.core.geometry import Box
from sheetdesigner.poster import design_poster

from .kit import WORDS, assert_sound, boxes, drawn, photo

STORED = Path(__file__).with_name("stored")


def test_stored_constraints_still_hold():
    (poster,) = design_poster(photo(), WORDS[:2], constraints=STORED / "completion.json")
    assert boxes(poster, "text")[0] == Box.sized(24, 18, 240, 72)
    assert (len(boxes(poster, "embellishment")), poster.report["picture"]["crop"]) == (1, [0, 0, 1, 1])

    (poster,) = design_poster(photo(), WORDS[:2], constraints=STORED / "relationships.json")
    assert_sound(poster)
    (headline, details), (underlay,) = boxes(poster, "text"), boxes(poster, "underlay")
    assert headline.top + headline.bottom >= 2 * 240
    assert (details.width, details.height, underlay.overlaps(details)) == (300, 40, True)


def test_a_stored_report_still_serves_as_an_example(tmp_path):
    shutil.copy(STORED / "examples/ball.json", tmp_path)
    drawn().save(tmp_path / "ball.jpg")
    with ModelServer("No layout.") as server:
        (poster,) = design_poster(photo(), WORDS, model=server.settings(), examples=tmp_path, method="vascar")
    assert poster.report["examples"] == ["ball"]
    assert "Elements: text, text, logo" in server.requests[0].text
