"""The look of tables and texts, and whose formatting wins in each cell."""
