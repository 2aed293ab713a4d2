"""Building hand-ins in a sandbox, and keeping what was built."""
