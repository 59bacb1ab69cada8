"""Where the texts and the logo go: the rules, the proposers and the ranker."""
