"""The form in which a model corrects a reading. Each entry is checked against the sheet later."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, model_validator

from ..model import LONGEST_DESCRIPTION
from ..understand.topics import TOPICS
from .prompts import alias, choice, listing, record

TEXT_TYPES = ("title", "caption", "note")
TABLE_TYPES = ("main-table", "summary-table", "key-figures", "inputs", "facts")
ROLES = ("record", "header", "section", "subtotal", "total", "note")
MEANINGS = ("amount", "number", "percent", "scaled percent", "year", "code")
_MOST_LINES = 40  # rows or columns in one reply


class Entry(BaseModel, coerce_numbers_to_str=True):
    id: str


class Type(Entry):
    type: str


class Header(Entry):
    rows: int


class Role(Entry):
    row: int
    role: str


class LineMeaning(Entry):
    line: str  # a column's letters, or a row's number
    meaning: str


class Description(Entry):
    text: str


class Relation(Entry):
    reads: str


class Pair(Entry):
    other: str


class Reply(BaseModel):
    types: list[Type] = []
    headers: list[Header] = []
    roles: list[Role] = []
    meanings: list[LineMeaning] = []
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
    integer = {"type": "integer"}

    def entries(most: int, **fields: Any) -> dict[str, Any]:
        return listing(record({"id": identifier, **fields}), most)

    line = {"type": "string", "pattern": "^([A-Z]{1,3}|[0-9]{1,7})$"}
    fields = {
        "types": entries(count, type=choice(*TEXT_TYPES, *TABLE_TYPES)),
        "headers": entries(count, rows=integer),
        "roles": entries(_MOST_LINES, row=integer, role=choice(*ROLES)),
        "meanings": entries(_MOST_LINES, line=line, meaning=choice(*MEANINGS)),
    }
    if rearranges:
        fields |= {
            "topic": choice(*TOPICS),
            "descriptions": entries(count, text={"type": "string", "maxLength": LONGEST_DESCRIPTION}),
            "relations": entries(count, reads=identifier),
            "in_line": entries(count, other=identifier),
        }
    return record(fields | ({"keep_arrangement": {"type": "boolean"}} if may_keep else {}))
