"""Geometry, criteria, the ranker and the loop: what sheets and posters share."""
