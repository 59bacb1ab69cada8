"""Turns a sheet's cells into its model. No later step guesses at structure again."""
