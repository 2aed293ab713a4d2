"""Measuring how many shots bots need, on the same boards."""
