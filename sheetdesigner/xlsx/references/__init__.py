"""Every place that holds an address, and what each reference demands of a move."""
