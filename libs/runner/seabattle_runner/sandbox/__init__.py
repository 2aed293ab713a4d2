"""Runs strangers' code in bubblewrap, as an ordinary user, with no network and within limits."""
