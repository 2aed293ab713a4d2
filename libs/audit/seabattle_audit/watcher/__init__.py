"""Watches an arena's public log, and keeps the evidence if it does more than grow."""
