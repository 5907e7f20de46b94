"""One hyperplane a person: how happy each place would make them."""
