"""The photo: reading it, finding its subject and faces, and framing it on a canvas."""
