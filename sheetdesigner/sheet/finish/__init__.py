"""The passes that finish a sheet: numbers, tables, fit, charts and print."""
