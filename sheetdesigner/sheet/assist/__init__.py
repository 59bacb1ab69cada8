"""A language model's versions of understanding, arranging and fitting."""
