"""Decides where the texts and the logo go, with the rules, the proposers and the ranker."""
