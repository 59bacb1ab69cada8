"""What the product refuses. docs/limits.md states each figure."""

UNPACKED_BYTES = 800 * 2**20
TREE_BYTES = 64 * 2**20  # one part other than cells and strings, which are streamed
PARTS = 20_000
CELLS = 10_000_000
COMPONENTS = 10_000  # on one sheet
NESTING = 256  # libxml2's own limit on the depth of elements
