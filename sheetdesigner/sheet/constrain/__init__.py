"""What may move, with what, and what room it keeps."""
