"""Number formats: the lines that share one, their decimals, and the ones to inherit."""
