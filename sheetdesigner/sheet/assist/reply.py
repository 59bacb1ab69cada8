"""The form in which a model corrects a reading. Each entry is checked against the sheet later."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, model_validator

from ..corrections import ROLES
from ..model import LONGEST_DESCRIPTION
from ..understand.topics import TOPICS
from .prompts import alias, choice, listing, record

KEYS = (*ROLES, "kinds", "formats", "chart_titles", "orientation", "pages_wide")  # as in a recipe
MOST_CLAIMS = 60


class Claim(BaseModel, coerce_numbers_to_str=True):
    """One entry of a recipe, by its range."""

    cells: str = ""
    key: str
    value: str = ""  # for a key that is no role


class Entry(BaseModel, coerce_numbers_to_str=True):
    id: str


class Description(Entry):
    text: str


class Relation(Entry):
    reads: str


class Pair(Entry):
    other: str


class Reply(BaseModel):
    corrections: list[Claim] = []
    topic: str = ""
    descriptions: list[Description] = []
    relations: list[Relation] = []
    in_line: list[Pair] = []
    keep_arrangement: bool = False

    @model_validator(mode="after")
    def _answers_the_question(self) -> Reply:
        if not self.model_fields_set:
            raise ValueError("it has none of the fields that were asked for")
        return self


def reply_schema(count: int, rearranges: bool, may_keep: bool) -> dict[str, Any]:
    """`count` is the number of components. What only a new layout needs is not asked of other sheets."""
    # An enum of the ids would be spelt out again for each list in the instructions.
    identifier = {"type": "string", "pattern": f"^({'|'.join(map(alias, range(count)))})$"}
    text = {"type": "string", "maxLength": LONGEST_DESCRIPTION}

    def entries(**fields: Any) -> dict[str, Any]:
        return listing(record({"id": identifier, **fields}), count)

    cells = {"type": "string", "pattern": "^[A-Z]{1,3}[0-9]{1,7}(:[A-Z]{1,3}[0-9]{1,7})?$"}
    fields = {
        "corrections": listing(record({"cells": cells, "key": choice(*KEYS), "value": text}), MOST_CLAIMS)
    }
    if rearranges:
        fields |= {
            "topic": choice(*TOPICS),
            "descriptions": entries(text=text),
            "relations": entries(reads=identifier),
            "in_line": entries(other=identifier),
        }
    return record(fields | ({"keep_arrangement": {"type": "boolean"}} if may_keep else {}))
