"""A worksheet's cell data: scanned into arrays, and streamed back out."""
