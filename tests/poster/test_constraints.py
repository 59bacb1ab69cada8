"""As in the papers, each task is derived from a layout that exists, so it can be met."""

import json
from collections import Counter
from importlib.resources import files
from itertools import combinations
from random import Random

import pytest

from sheetdesigner.core.errors import InputError
from sheetdesigner.core.geometry import Box
from sheetdesigner.poster import design_poster

from .kit import WORDS, assert_in_order_and_apart, assert_sound, elements, logo, photo, wide_logo

LAYOUTS = json.loads(files("sheetdesigner.poster").joinpath("assist/examples.json").read_text())["examples"]
TASKS = ["categories", "sizes", "completion", "refinement", "relationships"]


def named(listed):
    seen, boxes = Counter(), {}
    for each in listed:
        seen[each["type"]] += 1
        boxes[f"{each['type']}{seen[each['type']]}"] = Box.sized(*each["box"])
    return boxes


def true_relations(boxes, height):
    for name, box in boxes.items():
        yield [name, ("top", "center", "bottom")[int(1.5 * (box.top + box.bottom) / height)], "canvas"]
    for (other, a), (name, b) in combinations(boxes.items(), 2):
        ratio = b.area / a.area
        yield [name, "equal" if 0.9 < ratio < 1.1 else "smaller" if ratio < 1 else "larger", other]
        sides = {"top": b.bottom <= a.top, "bottom": a.bottom <= b.top, "left": b.right <= a.left}
        sides |= {"right": a.right <= b.left, "center": True}
        yield [name, next(side for side, holds in sides.items() if holds), other]


def check_task(task, layout, seed, share=0.3):
    random, source, canvas = Random(seed), layout["elements"], layout["canvas"]
    listed, relations = [{"type": each["type"]} for each in source], []
    if task == "sizes":
        listed = [{"type": each["type"], "size": each["box"][2:]} for each in source]
    elif task == "completion":
        listed = source[: 1 + seed % 2]
    elif task == "refinement":
        noisy = [
            [max(random.gauss(n, 0.01 * canvas[i % 2]), 2) for i, n in enumerate(e["box"])] for e in source
        ]
        listed = [{"type": each["type"], "box": box} for each, box in zip(source, noisy, strict=True)]
    elif task == "relationships":
        every = list(true_relations(named(source), canvas[1]))
        relations = random.sample(every, max(int(share * len(every)), 1))
    kinds = Counter(each["type"] for each in source)
    (poster,) = design_poster(
        photo(noise=60 * (seed % 2), ground=(150, 160, 170)),
        ["Night Fair", "Boats and music", "From 7 pm"][: kinds["text"]],
        logo=logo() if kinds["logo"] else None,
        sizes=[tuple(canvas)],
        constraints={"task": task, "elements": listed, "relations": relations},
    )
    assert_sound(poster)
    placed = {each["id"]: Box.sized(*each["box"]) for each in poster.report["elements"]}
    if task == "completion":
        assert all(placed[name] == box for name, box in named(listed).items())
        return poster
    assert placed.keys() == named(source).keys()
    if task == "sizes":
        assert all(
            (placed[n].width, placed[n].height) == (b.width, b.height) for n, b in named(source).items()
        )
    if task == "refinement":
        for name, box in named(listed).items():
            assert all(abs(placed[name][i] - box[i]) <= 0.04 * canvas[i % 2] + 1 for i in range(4))
    found = list(true_relations({name: placed[name] for name in named(source)}, canvas[1]))
    assert [each for each in relations if each not in found] == []
    return poster


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("number", [2, 3, 9, 12])
def test_constraints_hold(task, number):
    check_task(task, LAYOUTS[number], seed=number)


def test_refinement_parts_and_aligns_a_rough_draft():
    rough = [[32, 30, 250, 70], [37, 96, 230, 28], [27, 130, 160, 22]]
    draft = {"task": "refinement", "elements": [{"type": "text", "box": box} for box in rough]}
    (poster,) = design_poster(photo(), WORDS, constraints=draft)
    assert_sound(poster)
    assert len({each["box"][0] for each in elements(poster, "text")}) == 1


def test_numbers_scale_from_the_files_own_canvas():
    fixed = {
        "task": "completion",
        "canvas": [1, 1],
        "elements": [{"type": "text", "box": [0.1, 0.1, 0.8, 0.2]}],
    }
    posters = design_poster(photo(), WORDS[:1], sizes=["300x250", "600x300"], constraints=fixed)
    assert [elements(each, "text")[0]["box"] for each in posters] == [[30, 25, 240, 50], [60, 30, 480, 60]]


def test_text_that_may_have_no_underlay_gets_an_outline():
    bare = {"task": "sizes", "elements": [{"type": "text", "size": [300, 60]}]}
    (poster,) = design_poster(photo(noise=250), WORDS[:1], constraints=bare)
    (text,) = poster.report["elements"]
    assert text["outline"]
    assert text["contrast"] >= 4.5


@pytest.mark.parametrize("task", ["categories", "completion", "relationships"])
def test_a_mobile_banner_keeps_its_order_and_gaps_under_constraints(task):
    listed = [{"type": "text"}] * 3 + [{"type": "logo"}]
    if task == "completion":
        listed = [{"type": "logo", "box": [6, 15, 60, 20]}]
    relations = [["logo1", "left", "text2"]] * (task == "relationships")
    constraints = {"task": task, "elements": listed, "relations": relations}
    (poster,) = design_poster(
        photo(noise=40), WORDS, logo=wide_logo(), sizes=["mobile-banner"], constraints=constraints
    )
    assert_in_order_and_apart(poster)


def test_a_price_and_a_button_join_the_listed_elements():
    listed = {"task": "sizes", "elements": [{"type": "text", "size": [300, 60]}]}
    (poster,) = design_poster(photo(), WORDS[:1], price="€9", button="Buy", constraints=listed)
    assert_sound(poster)
    assert [each["role"] for each in elements(poster, "text")] == ["headline", "price", "button"]


def texts(*details):
    return [{"type": "text"} | each for each in details]


IMPOSSIBLE = {
    "text2 leaves the canvas": ("completion", texts({}, {"box": [400, 0, 200, 50]}), []),
    "text1 overlaps text2": ("completion", texts({"box": [0, 0, 200, 50]}, {"box": [9, 9, 200, 50]}), []),
    "text1 is too small for its text": ("sizes", texts({"size": [30, 8]}, {}), []),
    "text1 is larger than the canvas": ("sizes", texts({"size": [900, 80]}, {}), []),
    "no room for text": ("sizes", texts({"size": [300, 200]}, {"size": [300, 200]}), []),
    "no --logo": ("completion", [{"type": "logo"}], []),
    "list 1 of type text, but the poster has 2": ("categories", texts({}), []),
    "text1 needs a box": ("refinement", texts({}, {}), []),
    "in a circle": ("relationships", [], [["text1", "top", "text2"], ["text1", "bottom", "text2"]]),
    "text1 top canvas": ("relationships", [], [["text1", "top", "canvas"], ["text1", "bottom", "canvas"]]),
    "asks for an overlap": ("relationships", [], [["text1", "center", "text2"]]),
    "must relate two of": ("relationships", [], [["text9", "top", "text1"]]),
    "elements.0.type": ("categories", [{"type": "button"}], []),
    "elements.0.size.0": ("sizes", texts({"size": [float("nan"), 5]}), []),
}


@pytest.mark.parametrize("message", IMPOSSIBLE)
def test_impossible_constraints_are_refused_with_the_cause(message):
    constraints = dict(zip(("task", "elements", "relations"), IMPOSSIBLE[message], strict=True))
    with pytest.raises(InputError, match=message):
        design_poster(photo(), WORDS[:2], constraints=constraints)
