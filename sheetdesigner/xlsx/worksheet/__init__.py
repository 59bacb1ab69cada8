"""A worksheet's own XML, other than its cells: columns, views, merges, tables and drop-down lists."""
