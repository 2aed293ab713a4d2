"""How the arena shares its work out among the workers."""
