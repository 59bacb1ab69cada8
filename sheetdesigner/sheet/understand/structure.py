"""Reads a sheet's blocks and the roles of their rows: from cells to features, probabilities and a reading."""

from __future__ import annotations

from ...core.arrays import spread
from ...xlsx.areas import as_array, meeting
from ..content import Content
from ..corrections import Corrections
from .blocks import Block
from .cutting import cut_sheet
from .decoder import decode
from .facts import Facts
from .features.arrays import Features
from .features.lexicon import ROLES
from .features.values import Values
from .margins import with_margins
from .sample import take_sample
from .trees import shipped


def find_blocks(content: Content, corrections: Corrections) -> list[Block]:
    """Returns blocks that do not overlap and that hold every value and visible format, in reading order."""
    sheet, blocks = content.sheet, []
    special = as_array([*corrections.header, *corrections.total, *corrections.section])
    _, wanted = spread(special[:, 0], special[:, 2] - special[:, 0] + 1)
    sample = take_sample(sheet, content.styles, content.formulas, as_array(corrections.areas), wanted)
    facts = Facts(sample, sheet.tables, corrections)
    if len(sample):
        trees, lexicon = shipped()
        rows, features = cut_sheet(Values(sample, lexicon), facts, trees)
        blocks = decode(rows, Features(ROLES, trees.roles.probabilities(features)), facts)
    found, with_values = as_array(each.area for each in blocks), set(facts.block.tolist())
    empty = [
        Block(each.area, "leave" if each.kind == "leave" else "blank", is_known=True)
        for number, each in enumerate(facts.blocks)
        if number not in with_values and not meeting(found, each.area).any()
    ]
    return with_margins(content, blocks + empty)
