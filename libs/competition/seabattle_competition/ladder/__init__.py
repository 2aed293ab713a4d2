"""A ladder: matches without end, which rate each version of each bot apart."""
