"""What is asked of a meal, and reading it from words."""
