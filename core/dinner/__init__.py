"""A dinner's life, from the invitation to the outing, as pure transitions."""
