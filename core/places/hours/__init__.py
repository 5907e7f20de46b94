"""When places are open. Every time here is naive and local to the place."""
