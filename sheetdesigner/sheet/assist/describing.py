"""Pre-processing by a model: the topic, each component's type and description, and relations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from pydantic import BaseModel

from ...models import MeteredChat, Prompt, ask_for
from ...text.plain import one_line
from ..model import LONGEST_DESCRIPTION, ComponentType, SheetModel
from ..understand.topics import TOPICS
from . import prompts
from .prompts import alias, quoted, relations_line


class _Label(BaseModel):
    id: str
    type: ComponentType
    description: str


class _Relation(BaseModel):
    source: str
    reader: str


class _Reply(BaseModel):
    topic: str
    components: list[_Label]
    relations: list[_Relation] = []


def describe(
    chat: MeteredChat, name: str, structure: SheetModel, excerpts: Sequence[list[list[str]]]
) -> SheetModel:
    """The structure relabelled. A component that the model omits keeps its type and has no description."""
    components = [replace(component, description="") for component in structure.components]
    numbers = {alias(number): number for number in range(len(components))}
    lines = [
        f"{item} {each.area}{'' if each.drawing is None else ' floats'} {quoted(rows)}"
        for item, each, rows in zip(numbers, components, excerpts, strict=True)
    ]
    text = "\n".join([f"Sheet {quoted(one_line(name, 31))}", *lines, relations_line(structure)])
    # An enum would be spelt out three times in the instructions.
    identifier = {"type": "string", "pattern": f"^({'|'.join(numbers)})$"}
    label = {
        "id": identifier,
        "type": prompts.choice(*get_args(ComponentType)),
        "description": {"type": "string", "maxLength": LONGEST_DESCRIPTION},
    }
    form = {
        "topic": prompts.choice(*TOPICS),
        "components": prompts.listing(prompts.record(label), len(numbers)),
        "relations": prompts.listing(
            prompts.record({"source": identifier, "reader": identifier}), len(numbers)
        ),
    }
    topic, relations = structure.topic, list(structure.relations)
    for reply in ask_for(chat, Prompt("describe", prompts.DESCRIBE, [text], prompts.record(form)), _Reply):
        labels = {numbers[label.id]: label for label in reply.components if label.id in numbers}
        if not labels:
            chat.drop("describe", "invalid")
            break
        topic = next((each for each in TOPICS if each.lower() == reply.topic.strip().lower()), topic)
        for number, said in labels.items():
            old = components[number]
            kind = old.type if "chart" in (old.type, said.type) else said.type  # the file says what floats
            words = one_line(said.description, LONGEST_DESCRIPTION)
            components[number] = replace(old, type=kind, description=words)
        for pair in reply.relations:
            a, b = numbers.get(pair.source, -1), numbers.get(pair.reader, -1)
            if a != b and min(a, b) >= 0 and (a, b) not in relations and (b, a) not in relations:
                relations.append((a, b))
    return replace(structure, topic=topic, components=components, relations=relations)
