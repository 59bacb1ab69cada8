"""Charts, pictures, shapes and controls."""
