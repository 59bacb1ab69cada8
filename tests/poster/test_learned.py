"""Runs where the `local` extra is installed and DINOv2 has been downloaded."""

import pytest

from sheetdesigner.core.geometry import Box
from sheetdesigner.poster import design_poster
from sheetdesigner.poster.picture.learned import LEARNED_MODEL

from .kit import WORDS, boxes, photo


def test_the_learned_map_finds_the_subject():
    pytest.importorskip("transformers")
    if not pytest.importorskip("huggingface_hub").try_to_load_from_cache(LEARNED_MODEL, "config.json"):
        pytest.skip(f"{LEARNED_MODEL} has not been downloaded")
    (poster,) = design_poster(photo(subject=(30, 30, 190, 230), noise=20), WORDS, learned=True)
    assert poster.report["saliency"] == "learned"
    assert not any(box.overlaps(Box(40, 40, 180, 220)) for box in boxes(poster, "text"))
