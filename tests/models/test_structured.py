from typing import Literal

import pytest
from pydantic import BaseModel, Field

from sheetdesigner.models import Prompt, ask_for

PROMPT = Prompt("place", "Place the boxes.", ["Budget"])
GOOD = '{"topic": "finance", "boxes": [{"left": 4, "note": "a } b"}]}'


class Spot(BaseModel):
    left: float = Field(ge=0)
    note: str | None = None


class Layout(BaseModel):
    topic: Literal["finance", "sport"]
    boxes: list[Spot]


def test_the_shape_is_sent_as_a_strict_schema_and_as_an_outline(serve):
    chat, requests = serve(GOOD)
    ask_for(chat, PROMPT, Layout)
    assert requests[0].body["response_format"]["json_schema"]["strict"]
    assert requests[0].schema["$defs"]["Spot"]["required"] == ["left", "note"]
    assert '{"topic":"finance"|"sport","boxes":[{"left":number,"note":string|null},...]}' in requests[0].text


def test_a_shape_with_tuples_maps_and_itself_is_outlined_but_not_strict(serve):
    class Tree(BaseModel):
        kind: Literal["tree"]
        size: tuple[int, int]
        children: "dict[str, Tree]"

    chat, requests = serve({"kind": "tree", "size": [1, 2], "children": {}})
    assert [tree.size for tree in ask_for(chat, PROMPT, Tree)] == [(1, 2)]
    assert '{"kind":"tree","size":[integer,integer],"children":{string:{' in requests[0].text
    assert not requests[0].body["response_format"]["json_schema"]["strict"]


@pytest.mark.parametrize(
    "reply", [GOOD, f"```json\n{GOOD}\n```", f"Here: {GOOD} Note the {{gap}}.", f"<think>{{?</think>{GOOD}"]
)
def test_json_is_found_among_fences_remarks_and_thoughts(serve, reply):
    chat, _ = serve(reply)
    assert ask_for(chat, PROMPT, Layout) == [Layout(topic="finance", boxes=[Spot(left=4, note="a } b")])]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("I would put it on the left.", "not JSON"),
        (GOOD[:-2], "not JSON"),
        pytest.param('{"a":' * 100_000, "not JSON", id="deep"),
        ("[1, 2]", "invalid"),
        (GOOD.replace("finance", "cooking"), "invalid"),
        *((GOOD.replace("4", left), "invalid") for left in ("-4", "NaN", "Infinity", "1e999")),
    ],
)
def test_an_unusable_reply_is_dropped_and_counted_and_the_rest_are_kept(serve, reply, reason):
    chat, _ = serve([reply, GOOD])
    assert len(ask_for(chat, PROMPT, Layout, 2)) == 1
    assert chat.report()["stages"]["place"]["dropped"] == {reason: 1}
