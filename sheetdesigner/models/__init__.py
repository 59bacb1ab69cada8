"""One small chat interface and its back ends."""
