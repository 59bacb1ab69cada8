"""Holds the proposers that ask a model, and the examples that it is shown."""
