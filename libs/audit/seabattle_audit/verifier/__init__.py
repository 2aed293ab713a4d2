"""Verifies exports and journals. It does no I/O, and believes nothing that it is given."""
