"""The array code that wraps many texts at once agrees with wrapping one word at a time."""

from random import Random

import numpy as np
import pytest

from sheetdesigner.text import lines
from sheetdesigner.text.fonts import Face

FACE = Face("calibri", bold=False)


def width(text):
    return lines.widths([text], FACE)[0]


def plainly_wrapped(text, room):
    wrapped = []
    for paragraph in text.split("\n"):
        first, *words = paragraph.split(" ")
        wrapped.append(first)
        for word in words:
            if width(longer := f"{wrapped[-1]} {word}") <= room:
                wrapped[-1] = longer
            else:
                wrapped.append(word)
    return wrapped


def test_wrapping_agrees_with_a_plain_version():
    random = Random(0)
    words = "a to the wide William minimum Illinois 12,500".split()
    texts = [
        "".join(random.choice(words) + random.choice("     \n") for _ in range(random.randint(1, 25))).strip()
        for _ in range(80)
    ]
    rooms = np.array([random.uniform(5, 30) for _ in texts])
    expected = [plainly_wrapped(text, room) for text, room in zip(texts, rooms, strict=True)]
    assert lines.line_counts(texts, FACE, rooms).tolist() == list(map(len, expected))
    assert [lines.broken(text, FACE, rooms[n : n + 1]) for n, text in enumerate(texts)] == expected
    longest = [max(map(width, text.split("\n"))) for text in texts]
    assert lines.longest_lines(texts, FACE) == pytest.approx(longest, abs=width("i") + 0.01)


@pytest.mark.parametrize(
    ("text", "ems"),  # The widths are those of Noto Sans, shaped by HarfBuzz.
    [("தமிழ்நாடு", 5.23), ("വിവരങ്ങൾ", 5.48), ("कुल बिक्री", 3.55), ("ยอดขายรวม", 4.93)],
)
def test_complex_scripts_get_at_least_their_shaped_width(text, ems):
    assert 0.95 * ems <= width(text) <= 1.35 * ems


@pytest.mark.parametrize(("spaces", "count"), [(2, 2), (30, 3)])
def test_a_long_run_of_spaces_takes_up_room(spaces, count):
    room = np.array([width("Weekday nights") + 0.1])
    assert lines.line_counts([f"Weekday nights{' ' * spaces}18:00 - 06:00"], FACE, room).tolist() == [count]
