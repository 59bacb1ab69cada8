"""Reads the photo, finds its subject and faces, and frames it on a canvas."""
