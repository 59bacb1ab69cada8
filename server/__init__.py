"""The local server: the task pane and an HTTP interface to the public API."""
