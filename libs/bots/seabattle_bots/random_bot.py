"""`random`: any legal move is as likely as any other."""

from seabattle_sdk import Bot


class RandomBot(Bot):
    """The SDK's defaults, unchanged."""
