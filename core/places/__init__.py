"""A place and its facts: cuisines, diets, hours and names."""
