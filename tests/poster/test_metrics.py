"""Checks each criterion against a value worked out from its definition."""

from math import log10

import numpy as np
import pytest
from PIL import Image

from sheetdesigner.core.geometry import Box
from sheetdesigner.poster.canvas import Canvas
from sheetdesigner.poster.layout.elements import Element
from sheetdesigner.poster.layout.metrics import fused, measure, normalised
from sheetdesigner.poster.picture.framing import Framing
from sheetdesigner.poster.picture.photo import Photo
from sheetdesigner.poster.picture.scene import Scene


def measured(*elements):
    """The left half is salient, and the picture has one edge, at x = 180."""
    picture, saliency = Image.new("RGB", (240, 350)), np.zeros((350, 240))
    picture.paste("white", (180, 0, 240, 350))
    saliency[:, :120] = 1
    layout = tuple(Element(kind, Box.sized(*box)) for kind, *box in elements)
    canvas = Canvas(picture.size)
    scene = Scene(Photo(picture, saliency, heads=()), canvas, Framing(canvas.box, Box(0, 0, 1, 1)))
    return measure(scene.exact, layout)


def test_occlusion_and_utility_count_shared_ground_once():
    metrics = measured(("text", 100, 0, 80, 35), ("logo", 140, 0, 60, 35))
    assert metrics["occlusion"] == pytest.approx(20 / 100)
    assert metrics["utility"] == pytest.approx(80 * 35 / (120 * 350))


def test_overlap_is_the_mean_over_pairs_without_underlays():
    metrics = measured(
        ("text", 0, 0, 40, 40), ("text", 20, 0, 40, 40), ("logo", 0, 100, 40, 40), ("underlay", 0, 0, 99, 99)
    )
    assert metrics["overlap"] == pytest.approx(1 / 3 / 3)


def test_a_tiny_element_is_invalid_and_then_ignored():
    metrics = measured(("text", 0, 0, 40, 40), ("text", 0, 0, 12, 7))
    assert (metrics["validity"], metrics["overlap"], metrics["underlay_loose"]) == (0.5, None, None)


def test_an_underlay_that_overflows_on_the_right_is_loose_but_not_strict():
    metrics = measured(("underlay", 10, 10, 70, 50), ("text", 20, 20, 80, 20))
    assert (metrics["underlay_loose"], metrics["underlay_strict"]) == (0.75, 0)


def test_unreadability_is_the_gradient_under_text_that_has_no_underlay():
    text = ("text", 160, 100, 40, 20)
    assert measured(text)["unreadability"] == pytest.approx(2 / 40)
    assert measured(text, ("underlay", 150, 90, 20, 40))["unreadability"] == pytest.approx(2 / 30)
    assert measured(text, ("underlay", 150, 90, 60, 40))["unreadability"] == 0


def test_alignment_counts_the_canvas_origin_as_a_partner():
    assert measured(("text", 24, 70, 48, 35))["alignment"] == pytest.approx(-log10(0.9))
    assert measured(("text", 24, 70, 48, 35), ("text", 24, 200, 99, 35))["alignment"] == 0


def test_the_fused_score_has_the_papers_weights():
    metrics = {
        "occlusion": 0.2,
        "unreadability": 0.1,
        "overlap": 0.5,
        "alignment": 0.3,
        "underlay_strict": 0.25,
    }
    assert fused(normalised(metrics)) == pytest.approx(0.08 + 0.09 + 0.2 + 0.1)
