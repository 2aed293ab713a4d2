"""A contest: its accounts, assignments, frozen versions and points."""
