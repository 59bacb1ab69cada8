"""Recipes: the options of a run and a user's corrections, as a file. docs/recipes.md lists the keys."""
