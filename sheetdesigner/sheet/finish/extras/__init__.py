"""The last mile that a user may ask for with `--also`. None of it happens by default."""
