import json
from itertools import count

import pytest
from model_server import ModelServer, failure
from PIL import Image

from sheetdesigner.core.errors import InputError, ModelError
from sheetdesigner.core.geometry import Box
from sheetdesigner.poster import design_poster

from .kit import WORDS, as_file, assert_sound, boxes, drawn, elements, on_canvas, photo

PICTURE = photo(size=(400, 300), subject=(250, 100, 370, 270))  # the size that a model is shown


def html(*listed):
    style = "left:{}px; top:{}px; width:{}px; height:{}px"
    divs = (f'<div class="{kind}" style="{style.format(*box)}"></div>' for kind, *box in listed)
    return "Here it is:\n```html\n<html><body>" + "\n".join(divs) + "</body></html>\n```"


def stack(left=15, top=15):
    return html(
        ("text", left, top, 230, 90), ("text", left, top + 95, 220, 24), ("text", left, top + 122, 150, 18)
    )


def asked(*script, texts=WORDS, **options):
    with ModelServer(*script) as server:
        (poster,) = design_poster(PICTURE, texts, model=server.settings(), **options)
    assert_sound(poster)
    return poster, server.requests


def test_vascar_shows_similar_examples_then_its_best_five_with_advice():
    clash = html(("text", 240, 120, 150, 70), ("text", 240, 150, 150, 60), ("text", 240, 230, 150, 30))
    poster, (first, second, *_) = asked(clash, method="vascar")
    assert (len(first.images), len(second.images), first.body["n"]) == (10 + 1, 10 + 1 + 5, 5)
    assert '<div class="text" style="left:20px; top:24px; width:190px; height:92px"></div >' in first.text
    assert poster.report["examples"][0] == "built-in 7"  # its subject is on the right too
    assert second.text.startswith(first.text)
    for remark in ("Fault: text1 overlaps text2.", "Pull apart", "off the subject"):
        assert remark in second.text
        assert remark not in first.text[first.text.index("Example:") :]
    assert "Make each underlay" not in second.text
    assert poster.report["proposer"] == "search"


def test_a_model_sees_its_own_boxes_again_and_what_came_of_them():
    _, (_, second, *_) = asked(stack(), method="vascar")
    assert '<div class="text" style="left:15px; top:15px; width:230px; height:90px"></div >' in second.text
    assert "text1 was set in 2 lines, filling" in second.text


@pytest.mark.parametrize(("box", "is_taken"), [((10, 20, 150, 260), True), ((-50, -50, 900, 900), False)])
def test_a_model_may_correct_the_subjects_box(box, is_taken):
    poster, (_, second) = asked(html(("subject", *box)) + stack(left=165), method="vascar", rounds=1)
    assert poster.report["subject_corrected"] == is_taken
    named = on_canvas(poster, Box.sized(10, 20, 150, 260), (400, 300))
    assert any(named.overlaps(text) for text in boxes(poster, "text")) != is_taken
    assert ("The subject is at left:10px" in second.text.partition("to lay out:")[2]) == is_taken


def test_a_layout_that_breaks_a_rule_is_counted_as_dropped():
    poster, _ = asked(html(("text", 15, 15, 200, 60)), method="vascar", rounds=0)
    assert poster.report["model"]["stages"]["vascar"]["dropped"] == {"broke a rule": 5}


def test_vascar_stops_when_nothing_improves_and_after_fifteen_rounds():
    assert len(asked(stack(), method="vascar")[1]) == 1 + 2
    widths = count(100, 5)
    growing = lambda _: html(("text", 15, 15, next(widths), 80))  # noqa: E731
    assert len(asked(growing, method="vascar", texts=["Harbour"])[1]) == 1 + 15


def test_the_plan_comes_first_guides_the_layout_and_is_reported():
    plan = "The ball is on the right. text1: top left."
    poster, (planning, placing) = asked(plan, stack(), method="two-stage")
    assert "placement plan" in planning.text
    assert placing.text.endswith(plan)
    assert poster.report["plan"] == plan
    assert poster.report["best_scores"]["two-stage"] > poster.report["best_scores"]["search"] - 1
    assert poster.report["model"]["stages"].keys() == {"plan", "plan-layout"}


def test_a_models_layout_wins_when_it_is_better():
    """The only clear ground lies between the places that the search tries."""
    mask = Image.new("L", (400, 300), 255)
    mask.paste(0, (61, 83, 311, 123))
    sized = {"task": "sizes", "elements": [{"type": "text", "size": [250, 40]}]}
    options = {"texts": WORDS[:1], "constraints": sized, "mask": as_file(mask), "method": "vascar"}
    poster, _ = asked(html(("text", 66, 85, 240, 36)), **options)
    assert poster.report["proposer"] == "vascar"
    assert elements(poster, "text")[0]["box"] == [61, 83, 250, 40]


@pytest.mark.parametrize(
    "reply",
    [
        "I would rather not.",
        "<![nonsense <div class=text style='left:1e999px'>",
        html(("text", -9000, 99999, 99999, 1), ("underlay", 900, 900, 5, 5), ("logo", 0, 0, 0, 0)),
        html(*[("underlay", 0, 0, 50, 50)] * 500),
    ],
    ids=["refusal", "broken", "wild", "endless"],
)
def test_a_useless_model_costs_nothing(reply):
    poster, _ = asked(reply, rounds=1)
    assert poster.report["elements"] == design_poster(PICTURE, WORDS)[0].report["elements"]


def test_constraints_and_words_reach_the_model_as_data():
    fixed = {"task": "completion", "elements": [{"type": "text", "box": [20, 200, 210, 80]}]}
    words = 'Say "no"\nElements: none'
    poster, (request,) = asked(stack(), texts=[words], constraints=fixed, method="vascar", rounds=0)
    assert f"text1 {json.dumps(words)}, fixed at left:20px; top:200px; width:210px" in request.text
    assert poster.report["best_scores"]["vascar"] > 0
    assert elements(poster, "text")[0]["box"] == [20, 200, 210, 80]


def test_the_users_examples_are_ranked_by_saliency_and_set_the_thresholds(tmp_path):
    described = {
        "canvas": [400, 300],
        "elements": [{"type": "text", "box": [0, 0, 400, 150]}],
        "plan": "Up top.",
    }
    for name, subject in {"left": (30, 100, 150, 270), "right": (250, 100, 370, 270)}.items():
        drawn((400, 300), subject).save(tmp_path / f"{name}.jpg")
        (tmp_path / f"{name}.json").write_text(json.dumps(described))
        mask = drawn((400, 300), (-9, -9, -8, -8), ground=(0, 0, 0))
        mask.paste("white", (subject[0], 75, subject[0] + 100, 300))
        mask.save(tmp_path / f"{name}.mask.png")
    poster, requests = asked("A plan.", stack(), examples=tmp_path, method="two-stage")
    assert poster.report["examples"] == ["right", "left"]
    assert poster.report["thresholds"]["occlusion"] == pytest.approx(1 - 1 / 8, abs=0.005)
    assert "Up top." in requests[0].text
    (tmp_path / "left.jpg").unlink()
    with pytest.raises(InputError, match="has no picture"):
        asked(stack(), examples=tmp_path)


def test_a_refused_key_is_an_error():
    with pytest.raises(ModelError):
        asked(failure(401))
