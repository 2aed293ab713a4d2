"""The analysis of a finished game: each shot's chance of a hit, beside the best that there was."""
