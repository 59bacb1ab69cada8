"""The Excel add-in: its manifest, its task pane, and sideloading them."""
