"""A person against a bot, in the terminal."""
