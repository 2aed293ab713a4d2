"""A ladder: short matches without end, which rate each version of each bot apart."""
