"""Trials of what an arena needs. Each gives findings, and leaves nothing behind."""
