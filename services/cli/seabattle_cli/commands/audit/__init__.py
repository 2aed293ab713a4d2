"""`audit`: check an arena's games, without trusting its organiser."""
