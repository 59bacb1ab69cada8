"""Turns a model's reply into corrections like a recipe's, and words what it took and what it refused."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import cast

from ...text.plain import one_line
from ...xlsx.address import Area
from ...xlsx.page.setup import Orientation
from ..corrections import KINDS, ROLES, Corrections, roles_of
from ..job import Job
from ..model import LIKELY, LONGEST_DESCRIPTION, Link, Meaning, SheetModel
from ..understand.topics import TOPICS
from . import objections
from .assistant import Review
from .prompts import alias
from .reply import MOST_CLAIMS, Claim, Reply

_UNKNOWN = "entries that match nothing on the sheet"
_MODELS_LINK = "the model found that they are read together"
_WERE_ONE = "they were read as one block"


class Claims:
    """`shown` is what the model was told. `taken` and `refused` never quote the reply or a cell."""

    def __init__(self, job: Job, reply: Reply, shown: str) -> None:
        self._job, self._shown, self._first = job, shown, job.structure
        self._corrections, self._settings = job.corrections, job.settings
        self._read = roles_of(self._first)
        self.taken: list[str] = []
        self.refused: list[str] = []
        for claim in reply.corrections[:MOST_CLAIMS]:
            self._weigh(claim)
        self._structure = (
            job.reread(self._corrections) if self._corrections != job.corrections else self._first
        )
        # The reply's ids are those of the first reading, whose blocks may since have been parted or joined.
        self._heirs = [self._heirs_of(number) for number in range(len(self._first.components))]
        self._ids = {alias(number): heirs[0] for number, heirs in enumerate(self._heirs) if heirs}
        self._relations, self._links = list(self._structure.relations), list(self._structure.links)
        self._keep_links()
        for relation in reply.relations:
            self._relate(relation.id, relation.reads)
        for pair in reply.in_line:
            self._line_up(pair.id, pair.other)
        said = {self._ids[each.id]: each.text for each in reply.descriptions if self._knows(each.id)}
        self.descriptions = {
            n: words for n, text in said.items() if (words := one_line(text, LONGEST_DESCRIPTION))
        }
        self._topic = next((each for each in TOPICS if each.lower() == reply.topic.strip().lower()), None)

    def review(self, keeps_arrangement: bool) -> Review:
        components = [
            replace(each, description=self.descriptions.get(number, each.description))
            for number, each in enumerate(self._structure.components)
        ]
        structure = replace(
            self._structure,
            topic=self._topic or self._first.topic,
            components=components,
            relations=self._relations,
            links=self._links,
        )
        return Review(structure, self._first_reading(), self._settings, keeps_arrangement)

    def _weigh(self, claim: Claim) -> None:
        job, key, value = self._job, claim.key, claim.value.strip()
        if key in ("orientation", "pages_wide"):
            return self._set_page(key, value)
        try:
            area = Area.parse(claim.cells)
        except ValueError:
            return self._note_unknown()
        if key in ROLES:
            if not self._is_settled(area, key) and self._accept(
                f"{area} as {key}", objections.to_role(job, area, key)
            ):
                self._set_role(area, key)
        elif key == "kinds" and value in KINDS:
            if self._accept(f"{area} as {value}", objections.to_kind(job, area, value)):
                self._corrections += Corrections(kinds={area: cast(Meaning, value)})
        elif key == "formats":
            if self._accept(f"a format for {area}", objections.to_format(job, area, value)):
                # Of two formats for one cell the later holds, and that is the user's.
                self._settings = replace(
                    self._settings, formats={area.absolute: value, **self._settings.formats}
                )
        elif key == "chart_titles":
            self._set_chart_title(area, one_line(value, LONGEST_DESCRIPTION))
        else:
            self._note_unknown()
        return None

    def _is_settled(self, area: Area, role: str) -> bool:
        """A model that repeats the reading corrects nothing, unless it was unsure."""
        blocks = [each for each in self._first.blocks if each.area.meets(area)]
        rows = [each for each in self._read.get(role, ()) if each.meets(area)]
        is_read = area in rows or (
            rows != [] and len(rows) == area.rows and all(each.rows == 1 for each in rows)
        )
        return is_read and all(each.confidence >= LIKELY for each in blocks)

    def _set_role(self, area: Area, role: str) -> None:
        if role == "leave":
            own = self._settings
            self._settings = replace(own, leave=[*own.leave, area], pins=[*own.pins, area])
        if role != "leave" or all(
            area.holds(each.area) for each in self._first.blocks if each.area.meets(area)
        ):
            self._corrections += Corrections.of_roles({role: [area]})

    def _set_chart_title(self, area: Area, title: str) -> None:
        drawings = self._first.components[len(self._first.blocks) :]
        chart = next((each for each in drawings if each.area == area), None)
        objection = objections.to_chart_title(self._job, chart, title, self._shown)
        if (
            self._accept(f"a title for the chart at {area}", objection)
            and chart
            and chart.drawing is not None
        ):
            self._settings = replace(
                self._settings, chart_titles={**self._settings.chart_titles, chart.drawing: title}
            )

    def _set_page(self, key: str, value: str) -> None:
        page = self._settings.page
        if key == "orientation" and value in ("portrait", "landscape"):
            claim, page = f"the page as {value}", replace(page, orientation=cast(Orientation, value))
        elif key == "pages_wide" and value in ("1", "2", "3", "4"):
            claim, page = f"the pages across as {value}", replace(page, fit=(int(value), 0))
        else:
            return self._note_unknown()
        if self._accept(claim, objections.to_page(self._job)):
            self._settings = replace(self._settings, page=page)
        return None

    def _accept(self, claim: str, objection: str | None) -> bool:
        """Records the claim as taken or, if there is an objection, as refused. Says whether it is taken."""
        if objection:
            self.refused.append(f"{claim} ({objection})")
        else:
            self.taken.append(claim.replace("_", " "))
        return not objection

    def _note_unknown(self) -> None:
        if _UNKNOWN not in self.refused:
            self.refused.append(_UNKNOWN)

    def _knows(self, *ids: str) -> bool:
        if not (known := all(each in self._ids for each in ids)):
            self._note_unknown()
        return known

    def _heirs_of(self, number: int) -> list[int]:
        """Returns the components that now hold the cells of one of the first reading's, the largest first."""
        old, new = self._first.components[number], self._structure.components
        heirs = [n for n, each in enumerate(new) if each.drawing == old.drawing and each.area.meets(old.area)]
        return sorted(heirs, key=lambda n: -new[n].area.within(old.area).size)

    def _keep_links(self) -> None:
        """A correction never frees blocks to move apart that would have moved as one."""
        for heirs in self._heirs:
            for first, second in pairwise(heirs):
                self._link(first, second, _WERE_ONE)
        for link in self._first.links:
            for first, second in zip(self._heirs[link.first][:1], self._heirs[link.second][:1], strict=False):
                self._link(first, second, link.reason)

    def _first_reading(self) -> SheetModel:
        """Returns the corrected blocks as they were first read, so that a list keeps its room to grow."""
        components = list(self._structure.components)
        for old, heirs in zip(self._first.components, self._heirs, strict=True):
            for number in (n for n in heirs if components[n].area.bottom == old.area.bottom):
                components[number] = replace(old, area=components[number].area._replace(top=old.area.top))
        return replace(self._structure, components=components)

    def _relate(self, reader_id: str, source_id: str) -> None:
        if not self._knows(reader_id, source_id):
            return
        reader, source, components = self._ids[reader_id], self._ids[source_id], self._structure.components
        if reader != source and not {(source, reader), (reader, source)} & set(self._relations):
            self.taken.append(f"{components[reader].area} as based on {components[source].area}")
            self._relations.append((source, reader))

    def _line_up(self, *ids: str) -> None:
        if not self._knows(*ids):
            return
        first, second = sorted(self._ids[each] for each in ids)
        a, b = self._structure.components[first], self._structure.components[second]
        if not self._are_tied(first, second) and self._accept(
            f"{a.area} as in line with {b.area}", objections.to_line_up(a, b)
        ):
            self._link(first, second, _MODELS_LINK)

    def _link(self, first: int, second: int, reason: str) -> None:
        if not self._are_tied(first, second):
            self._links.append(Link(min(first, second), max(first, second), reason, LIKELY))

    def _are_tied(self, first: int, second: int) -> bool:
        return first == second or any({link.first, link.second} == {first, second} for link in self._links)
