"""Input past any of these limits is refused. docs/limits.md states each figure."""

UNPACKED_BYTES = 800 * 2**20
TREE_BYTES = 64 * 2**20  # The XML of one part, without the cells and strings, which are streamed.
PARTS = 20_000
CELLS = 10_000_000
COMPONENTS = 10_000  # The blocks and drawings of one sheet.
NESTING = 256  # This is libxml2's own limit on the depth of elements.
